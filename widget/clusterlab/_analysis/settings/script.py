"""Values as Python source. Every text of the user's goes through ``repr``, so none can become code."""

import inspect
import math
import sys
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from clusterlab._analysis.core.controls import Plain


@dataclass
class Script:
    """What the expressions written so far need above them."""

    imports: set[str] = field(default_factory=set)
    before: list[str] = field(default_factory=list)

    def literal(self, value: Any) -> str:
        """Raises LookupError for an object that no call can make."""
        if isinstance(value, np.ndarray | np.generic):
            value = value.tolist()
        if isinstance(value, float) and not math.isfinite(value):
            return f"float('{value}')"
        if isinstance(value, dict):
            return f"{{{', '.join(f'{key!r}: {self.literal(item)}' for key, item in value.items())}}}"
        if isinstance(value, list | tuple):
            items = ", ".join(map(self.literal, value))
            return f"[{items}]" if isinstance(value, list) else f"({items}{',' * (len(value) == 1)})"
        return repr(value) if isinstance(value, Plain) else self._construct(value)

    def _construct(self, value: Any) -> str:
        """A call that makes an object in scikit-learn's manner."""
        kind, parts = type(value), type(value).__module__.split(".")
        modules = (".".join(parts[:depth]) for depth in range(1, len(parts) + 1))
        module = next((m for m in modules if getattr(sys.modules.get(m), kind.__name__, None) is kind), None)
        if module in (None, "__main__") or not hasattr(value, "get_params"):
            raise LookupError(kind)
        defaults, inner = inspect.signature(kind).parameters, Script()
        chosen = [
            f"{name}={inner.literal(each)}"
            for name, each in value.get_params(deep=False).items()
            if name not in defaults or repr(each) != repr(defaults[name].default)
        ]
        self.imports |= {f"from {module} import {kind.__name__}", *inner.imports}
        return f"{kind.__name__}({', '.join(chosen)})"
