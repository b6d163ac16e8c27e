"""Values that traits hand out. Editing them in place would change nothing on screen, so it is refused."""

from typing import Any, NoReturn

import numpy as np


class LinkableArray(np.ndarray):
    """An array that ``ipywidgets.link`` accepts: a link asks ``value != value``, and needs one bool."""

    def __ne__(self, other: Any) -> Any:
        return False if other is self else super().__ne__(other)

    def __array_wrap__(self, array: Any, context: Any = None, return_scalar: bool = False) -> Any:
        plain = array.view(np.ndarray)
        return plain[()] if return_scalar else plain

    def __repr__(self) -> str:
        return repr(self.view(np.ndarray))


def frozen(array: np.ndarray) -> np.ndarray:
    """A read-only copy."""
    kept = np.array(array).view(LinkableArray)
    kept.flags.writeable = False
    return kept


class Names(dict[int, str]):
    def _refuse(self, *_: Any, **__: Any) -> NoReturn:
        raise TypeError("Assign names as a whole, as in: w.names = w.names | {0: 'Gentoo'}")

    __setitem__ = __delitem__ = update = setdefault = pop = popitem = clear = _refuse

    def __ior__(self, other: Any) -> Any:  # type: ignore[misc]
        return self | other

    def __reduce__(self) -> Any:
        return dict, (dict(self),)
