"""A set of input rows."""

import numpy as np


class RowSet:
    """Some input rows, at a bit each, so that a long history of them stays small."""

    def __init__(self, mask: np.ndarray) -> None:
        self.key, self._length = np.packbits(mask).tobytes(), len(mask)

    @property
    def mask(self) -> np.ndarray:
        return np.unpackbits(np.frombuffer(self.key, np.uint8), count=self._length).view(bool)
