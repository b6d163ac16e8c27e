import pandas as pd
import polars as pl
import pyarrow as pa
import pytest


@pytest.fixture(
    params=[pd.DataFrame, pl.DataFrame, pa.table, dict], ids=["pandas", "polars", "arrow", "dict"]
)
def make_table(request):
    """Each kind of table, from a dict of columns."""
    return request.param
