"""A way of seeding by its name, or the starting centres themselves."""

from typing import Any

import numpy as np
from scipy import sparse

from clusterlab._analysis.settings.kinds.base import Kind, Reopening, content_of
from clusterlab._analysis.settings.linkable import frozen
from clusterlab._methods.inputs import as_matrix, check_values
from clusterlab._tables import Source


class Centers(Kind):
    def read(self, name: str, given: Any, source: Source) -> Any:
        if isinstance(given, str):
            return str(given)
        centers = as_matrix(given.toarray() if sparse.issparse(given) else given, name)
        check_values(centers, name)
        return frozen(centers)

    def save(self, value: Any, source: Source) -> Any:
        return {"array": value} if isinstance(value, np.ndarray) else super().save(value, source)

    def load(self, name: str, form: Any, into: Reopening) -> Any:
        if (content := content_of(form, "array")) is None:
            return super().load(name, form, into)
        return self.reread(name, into.unpack(content, np.ndarray), into.run.space.source)
