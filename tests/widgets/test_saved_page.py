"""An offline page holds only the columns that it names. Values are planted, and then looked for."""

import json
import re

import numpy as np
import pandas as pd
import pytest

import clusterlab as cl
from clusterlab._widgets.explorer.widget import PANELS
from tests.widgets.requests import open_panels, send

BLOBS = cl.datasets.blobs(90, n_clusters=3)
ROWS, GROUPS = np.arange(90), BLOBS.labels
TABLE = pd.DataFrame(BLOBS.data, columns=["x", "y"]).assign(
    email=[f"qqmail{row}@example.org" for row in ROWS],
    passport=[f"QQPASS{row:04}" for row in ROWS],
    salary=7_310_000 + 3000 * GROUPS + ROWS * 7 % 89,
    ward=[f"qqward {'abc'[group]}" for group in GROUPS],
    faith=[f"qqfaith {'ab'[row % 2]}" for row in ROWS],
    remark=[
        f"The qqremark about {['rain', 'snow', 'fog'][at]} came on day {row}."
        for row, at in enumerate(GROUPS)
    ],
    site="qqsite",
    dose=[f"{row % 7},5 qqmg" for row in ROWS],
)
PLANTED = {
    "email": "qqmail",
    "passport": "qqpass",
    "salary": r"(?<![\d.])7,?31\d,?\d{3}(?!\d)",
    "ward": "qqward",
    "faith": "qqfaith",
    "remark": "qqremark",
    "site": "qqsite",
    "dose": "qqmg",
    "index": "qqindex",
}


def found_and_declared(w, path):
    """The planted columns whose values are in the page's snapshots, and those that it names."""
    w.save_html(path)
    page = re.search(r'id="page">(.*?)</script>', path.read_text("utf-8"), re.DOTALL)[1]
    state = json.loads(page)["state"]
    declaration = json.loads(state.pop("_embedded")["json"])
    text = " ".join(each["json"] for each in state.values() if isinstance(each, dict))
    found = {label for label, pattern in PLANTED.items() if re.search(pattern, text, re.IGNORECASE)}
    declared = {*re.findall(r'"(\w+)"', declaration), *re.findall(r"table's (index)", declaration)}
    assert found <= declared
    return found, declared


@pytest.mark.parametrize(
    ("settings", "expected"),
    [
        ({}, "email"),
        ({"color_by": "faith"}, "faith"),
        ({"color_by": "salary"}, "salary"),
        ({"color_by": "passport"}, "passport"),
        ({"labels": "faith"}, "faith"),
        ({"columns": ["x", "faith"]}, "faith"),
    ],
)
def test_whatever_is_held_is_named(settings, expected, tmp_path):
    w = cl.ClusterExplorer(TABLE, 3, **{"columns": ["x", "y"]} | settings)
    found, declared = found_and_declared(w, tmp_path / "page.html")
    assert expected in found
    assert "x" in declared


def test_every_panel_and_comparison_declares_its_columns(tmp_path):
    w = cl.ClusterExplorer(TABLE, 3, columns=["x", "y"])
    open_panels(w, *PANELS, "data sheet", "export sheet")
    w.selection = [1, 2, 3]
    choices = [key for key, title in w.wait()._alternatives["choices"] if title in PLANTED]
    assert choices
    for key in choices:
        send(w, "compare_with", against=key)
        found, _ = found_and_declared(w.wait(), tmp_path / "page.html")
        assert key.removeprefix("column:") in found
        assert "passport" not in found


def test_an_index_that_names_the_rows_is_declared_and_the_identifiers_stay_out(tmp_path):
    table = TABLE.set_axis([f"qqindex{row}" for row in ROWS])
    found, _ = found_and_declared(cl.ClusterExplorer(table, 3, columns=["x", "y"]), tmp_path / "page.html")
    assert found & {"index", "email", "passport"} == {"index"}


def test_a_column_that_is_not_held_is_not_declared(tmp_path):
    _, declared = found_and_declared(cl.ClusterExplorer(TABLE, 3, columns=["x", "y"]), tmp_path / "page.html")
    assert "passport" not in declared


def test_a_heatmap_by_row_declares_the_column_that_names_its_rows(tmp_path):
    w = cl.ClusterExplorer(TABLE, 3, columns=["x", "y"])
    send(w, "choose_heatmap", by="row", strip="faith", names="passport", n_columns=None)
    found, _ = found_and_declared(w, tmp_path / "page.html")
    assert {"faith", "passport"} <= found


@pytest.mark.parametrize(
    ("settings", "expected"),
    [
        ({}, []),
        ({"map": "neighbors"}, ["neighbour map"]),
        ({"map": TABLE[["salary", "x"]]}, ["map that was given"]),
        ({"method": "mixture"}, ["How certain"]),
        ({"labels": TABLE.faith}, ["labels that were given"]),
    ],
)
def test_what_is_held_of_each_row_but_is_no_column_is_declared(settings, expected):
    declaration = cl.ClusterExplorer(TABLE, 3, columns=["x", "y"], **settings)._saved_state()["_embedded"]
    assert (
        re.findall("neighbour map|map that was given|How certain|labels that were given", declaration)
        == expected
    )


@pytest.mark.panels
def test_no_name_can_end_the_pages_script(tmp_path):
    w = cl.ClusterExplorer(BLOBS.data, 3)
    w.names = {0: "</script><!--qqname"}
    w.save_html(tmp_path / "page.html")
    page = (tmp_path / "page.html").read_text("utf-8")
    assert "qqname" in page
    assert (page.count("<script"), page.count("</script"), page.count("<!--")) == (2, 2, 0)
