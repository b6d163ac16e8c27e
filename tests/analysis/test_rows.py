import numpy as np
import pytest
from scipy import sparse

from clusterlab._analysis.describe.rows import page_of_rows
from clusterlab._tables import prepare, read_source

TABLE = {"name": ["Ann", "Bo", "<i>Cy</i>", "Di", "Ed"], "height": [1.7, None, 1.5, 1.9, 1.6]}
EXTRAS = {"silhouette": np.array([0.2, np.nan, -0.1, 0.9])}


def page(data=TABLE, names=None, mask=None, **options):
    source = read_source(data, names)
    prepared = prepare(source)
    mask = np.ones(prepared.n_rows, bool) if mask is None else np.array(mask, bool)
    options = {"extras": EXTRAS, "sort": None, "descending": False, "page": 0} | options
    return page_of_rows(source, prepared, mask, **options)


def test_a_page_shows_original_values_with_used_columns_first():
    shown = page(mask=[0, 1, 0, 1])
    assert shown.headers == ("height", "name")
    assert (shown.positions, shown.indices, shown.total) == ((2, 4), (1, 3), 2)
    assert shown.names == ("<i>Cy</i>", "Ed")
    assert shown.cells == (("1.5", "<i>Cy</i>"), ("1.6", "Ed"))


@pytest.mark.parametrize(
    ("sort", "descending", "positions"),
    [
        (("column", "height"), False, (2, 4, 0, 3)),
        (["column", "name"], True, (4, 3, 0, 2)),
        (("extra", "silhouette"), False, (3, 0, 4, 2)),
        (("extra", "silhouette"), True, (4, 0, 3, 2)),
    ],
)
def test_sorting_runs_across_pages(sort, descending, positions):
    first, second = (page(sort=sort, descending=descending, page=number, page_size=3) for number in (0, 1))
    assert first.positions + second.positions == positions
    assert first.indices == tuple([0, 2, 3, 4].index(position) for position in first.positions)


def test_a_page_past_the_end_is_the_last_and_no_rows_make_an_empty_page():
    last = page(page=9, page_size=3)
    assert (last.page, last.n_pages, last.positions) == (1, 2, (4,))
    empty = page(mask=[0] * 4, sort=("column", "name"))
    assert (empty.total, empty.n_pages, empty.cells) == (0, 1, ())


def test_an_unknown_sort_is_refused():
    with pytest.raises(ValueError, match="cannot be sorted"):
        page(sort=("extra", "height"))


def test_wide_data_shows_thirty_columns_or_its_top_terms():
    cells = np.zeros((2, 40))
    cells[0, [3, 35]] = 0.2, 0.9
    assert len(page(cells).headers) == 30
    terms = page(sparse.csr_array(cells), [f"w{j}" for j in range(40)], sort=("column", "top terms"))
    assert terms.cells == (("w35, w3",), ("",))
