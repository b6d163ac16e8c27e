"""The sizes that are refused, before anything is copied."""

from clusterlab._memory import machine_memory

MOST_ROWS = 20_000_000
MOST_COLUMNS = 1_000_000
MOST_STORED_VALUES = 2**31 - 1  # Sparse kernels index with int32.

# The user's data, its snapshot and the prepared matrix are all in memory at once.
COPIES = 3


def check_size(n_rows: int, n_columns: int, n_stored: int | None = None) -> None:
    """``n_stored`` counts the values of a sparse matrix, and is None for dense data."""
    if n_columns == 0 and n_rows > 0:
        raise ValueError("The data has no columns. Pass at least one column of numbers.")
    if n_rows == 0:
        raise ValueError("The data has no rows. Check the filter or the file that it came from.")
    if n_rows > MOST_ROWS:
        raise ValueError(
            f"The data has {n_rows:,} rows, and the limit is {MOST_ROWS:,}. "
            "Pass a sample, or a Dask collection, and label the rest with predict()."
        )
    if n_columns > MOST_COLUMNS:
        raise ValueError(
            f"The data has {n_columns:,} columns, and the limit is {MOST_COLUMNS:,}. Keep fewer columns."
        )
    needed, installed = COPIES * 8 * n_rows * n_columns, machine_memory()
    if n_stored is None and needed > installed:
        raise ValueError(
            f"{n_rows:,} rows of {n_columns:,} columns need {needed / 1e9:,.1f} GB of memory, and this "
            f"machine or container has {installed / 1e9:,.1f} GB. "
            "Pass fewer rows or columns, or a sparse matrix."
        )
    if n_stored is not None and n_stored > MOST_STORED_VALUES:
        raise ValueError(
            f"The matrix stores {n_stored:,} values, and the limit is {MOST_STORED_VALUES:,}. Pass a sample."
        )
