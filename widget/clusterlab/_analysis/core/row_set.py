"""A set of input rows."""

from operator import attrgetter
from typing import Any

import numpy as np

from clusterlab._cached import cached
from clusterlab._files.arrays import pack
from clusterlab._files.codec import Via
from clusterlab._files.errors import require


class RowSet:
    """Some input rows, at a bit each, so that a long history of them stays small."""

    def __init__(self, mask: np.ndarray) -> None:
        self.key, self._length = np.packbits(mask).tobytes(), len(mask)

    @property
    def mask(self) -> np.ndarray:
        return np.unpackbits(np.frombuffer(self.key, np.uint8), count=self._length).view(bool)

    @cached
    def packed(self) -> dict[str, Any]:
        """Kept, since a session is saved at each click."""
        return pack(self.mask)

    @staticmethod
    def _load(mask: np.ndarray) -> "RowSet":
        require(mask.dtype == bool and mask.ndim == 1, "have a bit for each row")
        return RowSet(mask)

    saved_as = Via(np.ndarray, attrgetter("packed"), _load)
