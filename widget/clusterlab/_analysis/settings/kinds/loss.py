"""A loss: a name, a name with a cap, or a function of the user's."""

from typing import Any

import numpy as np

from clusterlab._analysis.identity.marks import digest
from clusterlab._analysis.run import Run
from clusterlab._analysis.settings.kinds.base import Kind, Reopening, content_of
from clusterlab._analysis.settings.script import Script
from clusterlab._methods.loss import Loss
from clusterlab._tables import Source

_PROBE = np.geomspace(0.01, 10, 8)
"""A function is recognised by its values at these distances."""


class LossFunction(Kind):
    def save(self, value: Any, source: Source) -> Any:
        if not isinstance(value, Loss):
            return super().save(value, source)
        if callable(value.phi):
            return {"object": f"a function, with the digest {digest(value(_PROBE).astype(np.float32))}"}
        return {"loss": [value.phi, value.cap]}

    def load(self, name: str, form: Any, into: Reopening) -> Any:
        if (content := content_of(form, "loss")) is None:
            return super().load(name, form, into)
        phi, cap = into.unpack(content, tuple[str, float | None])
        return Loss(phi, cap=cap)

    def in_force(self, value: Any, run: Run) -> Any:
        is_named = isinstance(value, Loss) and isinstance(value.phi, str) and value.cap is None
        return value.phi if is_named else value

    def code(self, value: Any, run: Run, script: Script) -> str:
        if not isinstance(value, Loss):
            return script.literal(value)
        if callable(value.phi):
            script.before.append("# Define phi first: the function that your loss was made from.")
        cap = "" if value.cap is None else f", cap={script.literal(value.cap)}"
        return f"cl.Loss({'phi' if callable(value.phi) else repr(value.phi)}{cap})"
