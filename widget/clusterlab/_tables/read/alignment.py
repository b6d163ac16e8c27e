"""Arguments that say something of a table's rows. With pandas on both sides they go by label."""

from typing import Any

import numpy as np
from narwhals.stable.v2.dependencies import is_pandas_dataframe, is_pandas_index, is_pandas_series

from clusterlab._tables.read.source import Source

_BY_POSITION = "To go by position instead, pass it with .to_numpy()."


def read_mask(given: Any, source: Source, name: str) -> np.ndarray:
    """From positions, a mask, or a pandas Index of rows' labels."""
    if is_pandas_index(given) and source.index is not None and given.dtype.kind != "b":
        if len(absent := given[~given.isin(source.index)]):
            raise ValueError(f"{name} has {absent.tolist()[0]!r}, which is not in the table's index.")
        return source.index.isin(given)
    if is_pandas_series(given) and given.dtype.kind in "bO":
        given = in_table_order(given.infer_objects(), source, name)
    given = sorted(given) if isinstance(given, set | frozenset) else [] if given is None else given
    array = np.atleast_1d(np.asarray(given))
    if array.ndim != 1 or (array.size and array.dtype.kind not in "biu"):
        raise TypeError(
            f"{name} must be row positions (whole numbers), a mask of True and False with no gaps, "
            "or a pandas Index."
        )
    n_rows = source.n_rows
    if array.dtype.kind == "b":
        if len(array) != n_rows:
            raise ValueError(f"A {name} mask needs one value per input row: {n_rows:,}, not {len(array):,}.")
        return array
    if (outside := array[(array < 0) | (array >= n_rows)]).size:
        raise ValueError(f"{name} takes row positions from 0 to {n_rows - 1:,}, not {outside[0]}.")
    mask = np.zeros(n_rows, bool)
    mask[array.astype(np.intp)] = True
    return mask


def in_table_order(given: Any, source: Source, name: str, fill: Any = ...) -> Any:
    """A pandas Series or frame with a line for each row. Without ``fill``, none may be lacking."""
    if not (is_pandas_series(given) or is_pandas_dataframe(given)) or not _goes_by_label(given.index, source):
        return given
    own, theirs = source.index, given.index
    if not theirs.is_unique:
        raise ValueError(f"{name} has repeated labels in an index that is not the table's. {_BY_POSITION}")
    if (is_found := theirs.get_indexer(own) >= 0).all():
        return given.reindex(own)
    # Results for the complete rows are a part of the table. A count from 0 says nothing of which part.
    if fill is ... or _is_default(theirs) or not theirs.isin(own).all():
        lacking = own[~is_found].tolist()[0]
        raise ValueError(f"The index of {name} lacks {lacking!r}, which the table's has. {_BY_POSITION}")
    return given.reindex(own, fill_value=fill)


def _goes_by_label(theirs: Any, source: Source) -> bool:
    own = source.index
    if own is None or own.equals(theirs) or (source.is_sampled and not (own.is_unique and theirs.is_unique)):
        return False  # The parts of a Dask table may each count from 0.
    if len(own) != len(theirs) or not (_is_default(own) or _is_default(theirs)):
        return True
    # As with pd.Series(labels) beside an index of names: there is nothing to go by but position.
    return own.nlevels == theirs.nlevels and bool(own.isin(theirs).any())


def _is_default(index: Any) -> bool:
    return index.name is None and index.dtype.kind in "iu" and np.array_equal(index, np.arange(len(index)))
