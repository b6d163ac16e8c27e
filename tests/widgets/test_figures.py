"""Saved figures, read back as a reader would see them."""

import json
import re
import warnings
from pathlib import Path
from xml.etree import ElementTree

import matplotlib as mpl
import numpy as np
import pandas as pd
import pytest
from fontTools.fontBuilder import FontBuilder
from fontTools.pens.ttGlyphPen import TTGlyphPen
from matplotlib import font_manager
from matplotlib.image import imread
from scipy.cluster import hierarchy

import clusterlab as cl
from clusterlab._widgets.export.figures import fonts, palette

X = cl.datasets.blobs(40).data
TOWNS, KINDS = [f"Town {row} of Kent" for row in range(40)], np.array(["T", "Port", "Spa"])[np.arange(40) % 3]
SCREEN_PALETTE = (Path(__file__).parents[2] / "js/src/draw/palette.ts").read_text("utf-8")

pytestmark = pytest.mark.panels()


@pytest.fixture
def texts(tmp_path):
    def save(w, panel="scatter"):
        w.save_figure(tmp_path / "plot.svg", panel)
        return [each.text.strip() for each in ElementTree.parse(tmp_path / "plot.svg").findall(".//{*}text")]

    return save


@pytest.fixture
def count_pixels(tmp_path):
    def save(w, panel, colors):
        w.save_figure(tmp_path / "plot.png", panel)
        pixels = imread(tmp_path / "plot.png")[::3, ::3, :3]
        return [(abs(pixels - mpl.colors.to_rgb(color)) < 0.01).all(axis=2).sum() for color in colors]

    return save


def test_leaves_are_named_in_the_trees_order_by_their_names_and_the_colouring_category(texts):
    table = pd.DataFrame(X, columns=["a", "b"]).assign(kind=KINDS)
    named, bare = (
        cl.ClusterExplorer(table.assign(town=TOWNS), 3),
        cl.ClusterExplorer(table, 3, color_by="kind"),
    )
    order = hierarchy.leaves_list(named.linkage_matrix_)
    assert texts(named, "dendrogram")[:40] == [TOWNS[row] for row in order]
    assert texts(bare, "dendrogram")[:40] == KINDS[order].tolist()
    named.color_by = "kind"
    assert texts(named, "dendrogram")[:40] == [f"{TOWNS[row]} · {KINDS[row]}" for row in order]
    named.color_by = "town"
    assert texts(named, "dendrogram")[:40] == [TOWNS[row] for row in order]


def test_a_tree_too_large_to_name_has_a_key_to_its_strip(penguins, texts):
    w = cl.ClusterExplorer(penguins, 3, color_by="species")
    assert {"species", "Gentoo (123)", "Rows, in the tree's order"} <= set(texts(w, "dendrogram"))


def test_the_legend_lists_every_cluster_with_its_number(texts):
    w = cl.ClusterExplorer(X, 30)
    w.names = {29: "_Last"}
    names = [*(f"Cluster {cluster}" for cluster in range(29)), "29 _Last"]
    assert texts(w)[-30:] == [f"{name} ({n})" for name, n in zip(names, np.bincount(w.labels_), strict=True)]


def test_silhouettes_show_the_selection(count_pixels):
    w = cl.ClusterExplorer(X, 2)
    whole = count_pixels(w, "silhouette", palette.PALETTE[:2])
    members = np.flatnonzero(w.labels_ == 0)
    w.selection = members[::2]
    share = w.silhouette_samples_[members[::2]].sum() / w.silhouette_samples_[members].sum()
    shown = np.divide(count_pixels(w, "silhouette", palette.PALETTE[:2]), whole)
    np.testing.assert_allclose(shown, [share, 0], atol=0.03)


def test_ticks_are_numbers_whatever_the_users_style(texts):
    with mpl.rc_context({"axes.formatter.use_mathtext": True}):
        assert not any("$" in text or "\\" in text for text in texts(cl.ClusterExplorer(X * 1e7, 2), "sweep"))


def test_the_colours_are_the_screens(count_pixels):
    for colors in palette.PALETTE, palette.CATEGORIES:
        assert " ".join(colors) in SCREEN_PALETTE
    listed = re.search(r"SHADE_STOPS = \[(.*?),\s*\];", SCREEN_PALETTE, re.DOTALL)[1]
    stops = np.array(json.loads(f"[{listed}]")) / 255
    w = cl.ClusterExplorer(pd.DataFrame(X, columns=["a", "b"]).assign(kind=KINDS), 2, color_by="a")
    assert min(count_pixels(w, "scatter", list(map(tuple, stops)))) > 0
    w.color_by = "kind"
    assert min(count_pixels(w, "scatter", palette.CATEGORIES[:3])) > 0


def write_font(path, character):
    pen = TTGlyphPen(None)
    pen.moveTo((0, 0)), pen.lineTo((900, 0)), pen.lineTo((450, 800)), pen.closePath()
    font = FontBuilder(1000)
    font.setupGlyphOrder([".notdef", "sign"])
    font.setupCharacterMap({ord(character): "sign"})
    font.setupGlyf({".notdef": TTGlyphPen(None).glyph(), "sign": pen.glyph()})
    font.setupHorizontalMetrics(dict.fromkeys([".notdef", "sign"], (1000, 0)))
    font.setupHorizontalHeader(ascent=800, descent=-200)
    font.setupNameTable({"familyName": "Triangle", "styleName": "Regular", "psName": "Triangle"})
    font.setupOS2(usWeightClass=400)
    font.setupPost()
    font.save(path)


def test_a_font_is_found_for_other_scripts_or_its_lack_is_said(tmp_path, monkeypatch, texts):
    own = [font for font in font_manager.fontManager.ttflist if font.name.startswith("DejaVu")]
    monkeypatch.setattr(font_manager.fontManager, "ttflist", own)
    monkeypatch.setattr(fonts, "findSystemFonts", lambda: list(map(str, tmp_path.glob("*.ttf"))))
    w = cl.ClusterExplorer(X, 1)
    w.names = {0: "群"}
    assert "0 群 (40)" in texts(w)
    with pytest.warns(UserWarning, match="No installed font has '群'") as caught:
        w.save_figure(tmp_path / "plot.pdf")
    assert len(caught) == 1
    write_font(tmp_path / "triangle.ttf", "群")
    with warnings.catch_warnings(action="error"):
        w.save_figure(tmp_path / "plot.pdf")
    assert b"Triangle" in (tmp_path / "plot.pdf").read_bytes()


def test_the_sweep_leaves_out_a_measure_that_has_no_values(texts):
    w = cl.ClusterExplorer(X, 3, method="tree", linkage="average", metric="manhattan")
    assert {"Cost", "Silhouette"} & {*texts(w, "sweep")} == {"Silhouette"}
