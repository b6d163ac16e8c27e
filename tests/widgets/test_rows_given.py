"""Every argument that takes rows, with a pandas table in another order than the argument's."""

import numpy as np
import pandas as pd
import pytest

import clusterlab as cl
from tests.widgets.requests import click, send

pytestmark = pytest.mark.panels(but=["sweep"])


@pytest.fixture(params=["default", "named", "text", "two levels"])
def tables(request, penguins):
    """The table that an argument is made from, and the shuffled one that is explored."""
    table = penguins.dropna().reset_index(drop=True)
    index = {
        "default": table.index,
        "named": pd.Index(np.random.default_rng(0).permutation(len(table)), name="tag"),
        "text": [f"bird {number}" for number in table.index],
        "two levels": pd.MultiIndex.from_arrays([table.island, table.index], names=["where", "nest"]),
    }[request.param]
    table = table.set_axis(index)
    return table, table.sample(frac=1, random_state=0)


@pytest.mark.parametrize("as_given", [lambda mask: mask, lambda mask: mask.index[mask]])
def test_a_mask_or_an_index_names_its_own_rows(tables, as_given):
    table, shuffled = tables
    rows, wanted = as_given(table.body_mass_g > 5500), np.flatnonzero(shuffled.body_mass_g > 5500).tolist()
    assert cl.ClusterExplorer(shuffled, 2, set_aside=rows).set_aside == wanted
    w = cl.ClusterExplorer(shuffled, 2)
    w.selection = rows
    w.make_cluster(rows)
    assert w.selection.tolist() == np.flatnonzero(w.labels_ == 2).tolist() == wanted
    w.set_aside = rows
    assert np.flatnonzero(w.labels_ < 0).tolist() == wanted


def test_labels_and_a_map_go_with_their_rows(tables):
    table, shuffled = tables
    columns = ["bill_length_mm", "body_mass_g"]
    w = cl.ClusterExplorer(shuffled, labels=table.species, map=table[columns])
    assert (w.to_frame().cluster_name == shuffled.species).all()
    assert (w.map == shuffled[columns].to_numpy()).all()
    w.labels, w.map = table[["island"]], table[columns][10:]
    assert (w.to_frame().cluster_name == shuffled.island).all()
    assert np.isnan(w.map[:, 0]).tolist() == shuffled.index.isin(table.index[:10]).tolist()


def test_arguments_from_the_whole_table_serve_a_part_and_labels_for_a_part_serve_the_whole(penguins):
    part = penguins.dropna()
    w = cl.ClusterExplorer(part, labels=penguins.species, set_aside=part.index[[200, 300]])
    assert (w.set_aside, (w.to_frame().cluster_name == part.species).sum()) == ([200, 300], len(part) - 2)
    w = cl.ClusterExplorer(penguins, labels=part.year)
    assert (w.labels_ >= 0).tolist() == penguins.index.isin(part.index).tolist()


def test_a_bare_series_beside_names_goes_by_position(penguins):
    named = penguins.set_axis([f"bird {number}" for number in penguins.index])
    assert cl.ClusterExplorer(named, 2, set_aside=pd.Series(np.arange(344) == 7)).set_aside == [7]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (lambda part: {"labels": pd.Series(part.year.to_numpy())}, r"labels lacks 333.*to_numpy"),
        (lambda part: {"set_aside": part.year[5:] > 2008}, "set_aside lacks 0"),
        (lambda _: {"set_aside": pd.Index([3])}, "has 3, which is not in the table's index"),
        (lambda part: {"labels": part.set_index("island").year}, "repeated labels"),
    ],
)
def test_rows_that_cannot_be_aligned_are_refused(penguins, arguments, message):
    with pytest.raises(ValueError, match=message):
        cl.ClusterExplorer(penguins.dropna(), **arguments(penguins.dropna()))


def test_a_painted_point_never_takes_an_erased_rows_label():
    w = cl.ClusterExplorer(pd.DataFrame({"x": [0.5, 1, 5, 9], "y": [0.5, 2, 4, 9]}, [10, 11, 12, 13]), 2)
    click(w, tool="paint")
    for mode, point in [("erase", [9, 9]), ("add", [7, 7]), ("erase", [7, 7]), ("add", [3, 3])]:
        assert send(w, "paint", mode=mode, path=[point], radii=[0.5, 0.5]) is None
    assert w.to_frame().index.tolist() == [10, 11, 12, 15]
