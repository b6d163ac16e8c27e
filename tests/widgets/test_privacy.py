"""Neither a session file nor generated code gives back a row, to one who knows how they are written."""

import base64
import itertools
import json
import re
import zlib

import numpy as np
import pandas as pd
import pytest

import clusterlab as cl
from clusterlab._analysis.identity.marks import digest, mark_rows
from clusterlab._tables import read_source
from tests.widgets.requests import click, send

EVERY_ROW = pd.DataFrame(itertools.product(range(18, 80), range(5), range(1, 11)), columns=[*"abc"])

pytestmark = pytest.mark.panels(but=["sweep"])


def people():
    return EVERY_ROW.sample(200, random_state=0).reset_index(drop=True)


def bytes_in(text):
    """The text itself, and all that is packed in it."""
    found = [text.encode()]
    for packed in re.findall(r"e[AJN][A-Za-z0-9+/]{8,}=*", text):
        found.append(
            zlib.decompressobj().decompress(base64.b64decode(packed)) if len(packed) % 4 == 0 else b""
        )
    found += [
        base64.b64decode(each) for each in re.findall(r"'([A-Za-z0-9+/]{16,})'", text) if len(each) % 4 == 0
    ]
    return b"|".join(found)


def rows_by_their_hashes(text):
    """Hash every possible row, and look each up."""
    haystack, marks = bytes_in(text), mark_rows(read_source(EVERY_ROW), np.arange(3))
    forms = [((mark >> 32).astype("<u4").tobytes(), digest(mark[None]).encode()) for mark in marks]
    return EVERY_ROW[[any(form in haystack for form in each) for each in forms]]


def points_in(node):
    if isinstance(node, list) and node and all(isinstance(each, float) for each in node):
        yield node
    for child in node.values() if isinstance(node, dict) else node if isinstance(node, list) else ():
        yield from points_in(child)


def test_the_search_finds_the_rows_in_a_file_that_has_their_hashes():
    marks = (mark_rows(read_source(people()), np.arange(3)) >> 32).astype("<u4")
    assert len(rows_by_their_hashes(base64.b64encode(zlib.compress(marks.tobytes())).decode())) == 200


@pytest.mark.parametrize("method", ["kmeans", "tree", "hdbscan", "mixture"])
def test_no_row_comes_back_from_a_session_or_from_code(tmp_path, method):
    table, path = people(), tmp_path / "work.json"
    w = cl.ClusterExplorer(
        table, 3, method=method, scale="none", columns=[*"abc"], set_aside=[4], session=path
    )
    w.map = table[["a", "c"]]
    for rows in ([7], range(20, 60)):
        w.make_cluster(rows)
    w.names, w.selection = {at: f"Group {at}" for at in range(w.n_clusters_)}, [9]
    session, code = json.loads(path.read_text()), w.to_code()
    assert len(rows_by_their_hashes(path.read_text() + code)) == 0
    points = np.array([each for each in points_in(session["work"]["outline"]["predictor"]) if len(each) == 3])
    assert len(points) >= 2
    # A mean of several rows of whole numbers may chance to be one of them, but not that of a lone row.
    is_a_row = (abs(points[:, None] - table.to_numpy()) < 1e-9).all(axis=2)
    assert is_a_row.any(axis=1).mean() < 0.05
    assert not is_a_row[:, [4, 7, 9]].any()
    assert (
        len(re.findall(r"\d+(?:\.\d+)?", code.replace(re.search(r"'rows .*'", code)[0], "")))
        < 40 * w.n_clusters_
    )
    assert f"        {w.labels_[7]}: {{'" not in code


def test_the_order_in_a_session_says_nothing_of_the_values(tmp_path):
    table, path = people(), tmp_path / "work.json"
    orders = []
    for each in (table, table.assign(a=table.a + (table.index == 0))):
        cl.ClusterExplorer(each, 3, session=path).wait().close()
        file = json.loads(path.read_text())
        packed = file["arrays"][file["work"]["table"]["order"]["packed"]]["values"]
        orders.append(np.argsort(np.frombuffer(zlib.decompress(base64.b64decode(packed)), "<u4")))
    # One changed cell gives an unrelated order, so no guess at a single row can be checked against it.
    assert abs(np.corrcoef([*orders, *table.to_numpy().T])[0, 1:]).max() < 0.25


def test_painting_is_kept_as_strokes_and_not_as_the_tables_points(tmp_path):
    table, path = pd.DataFrame(np.random.default_rng(0).normal(size=(50, 2)), columns=[*"xy"]), tmp_path / "s"
    w = cl.ClusterExplorer(table, 2, session=path)
    click(w, tool="paint")
    for mode, stops in [("add", [[3, 3], [3, 4]]), ("move", [[0, 0], [5, 5]]), ("erase", [[1, 1]])]:
        assert send(w, "paint", mode=mode, path=stops, radii=[0.5, 0.5]) is None
    written = bytes_in(path.read_text() + w.to_code())
    assert not any(
        f"{abs(x):.8f}"[:8].encode() in written or x.tobytes() in written for x in table.x.to_numpy()
    )
    variables = {"data": table}
    exec(w.to_code(), variables)
    for again in (variables["w"], cl.ClusterExplorer(table, 2, session=path)):
        assert again.to_frame().equals(w.to_frame())
