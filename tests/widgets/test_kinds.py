"""Kinds of row and column in the explorer, and in all that it hands out."""

import base64
import io
import json
import sys
from dataclasses import asdict, dataclass

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from PIL import Image
from scipy import sparse
from sklearn.datasets import load_digits
from sklearn.metrics import adjusted_rand_score
from traitlets import TraitError

import clusterlab as cl
from clusterlab._tables.kinds import KINDS, image
from clusterlab._tables.kinds.base import Kind
from tests.tables import awkward
from tests.tables.test_auto import made
from tests.widgets.requests import array_of, click, findings, open_panels, send

pytestmark = pytest.mark.panels(but=["sweep"])


def explore(make, **settings):
    table, group = made(make)
    return cl.ClusterExplorer(table, int(group.max()) + 1, **settings), table, group


def waves(rng):
    group, time = np.arange(60) % 3, np.linspace(0, 1, 40)
    shapes = np.array([time, 1 - time, np.sin(np.pi * time)])
    return pd.DataFrame(rng.normal(shapes[group], 0.1)).add_prefix("t"), group


def digits(rng):
    found = load_digits(n_class=3)
    return found.images[:90], found.target[:90]


def survives_every_way_out(data, settings, folder):
    w = cl.ClusterExplorer(data, 2, **settings, session=folder / "session.json")
    w.n_clusters = 3
    w.names = {0: "first"}
    assert_array_equal(w.predict(data), w.labels_)
    w.to_model().save(folder / "model.json")
    assert_array_equal(cl.Model.load(folder / "model.json").predict(data), w.labels_)
    variables = {"data": data}
    exec(w.to_code(), variables)
    assert "prepared for you" not in repr(variables["w"])
    again = cl.ClusterExplorer(data, 2, **settings, session=folder / "session.json")
    for other in variables["w"], again:
        assert_array_equal(other.labels_, w.labels_)
        assert_allclose(other.cluster_centers_, w.cluster_centers_)
        assert other.names == w.names
    assert len(w.profile()) == 3
    assert len(w.to_frame()) == len(data)
    return w


@pytest.mark.parametrize(
    ("make", "settings"),
    [
        *((make, {}) for make in awkward.SURE),
        (awkward.hours, {"periods": {"start_hour": 24}}),
        (awkward.uneven_totals, {"transform": "shares", "n_components": 5}),
        (awkward.two_sites, {"batch": "site"}),
        (awkward.two_sites, {"batch": "site", "n_components": 3, "metric": "cosine"}),
        (waves, {"curves": True}),
        (digits, {}),
    ],
)
@pytest.mark.panels
def test_it_works_in_predict_a_model_a_session_and_code(make, settings, tmp_path):
    survives_every_way_out(made(make)[0], settings, tmp_path)


@pytest.mark.parametrize(
    ("make", "settings"),
    [
        (awkward.in_words, {}),
        (awkward.islands, {}),
        (awkward.hours, {"periods": {"start_hour": 24}}),
        (waves, {"curves": True}),
    ],
)
@pytest.mark.panels
def test_it_works_in_the_figures(make, settings, tmp_path):
    w, table, _ = explore(make, **settings)
    for panel in "scatter", "heatmap":
        w.save_figure(tmp_path / f"{panel}.svg", panel)
    assert table.columns[0] in (tmp_path / "heatmap.svg").read_text()


@dataclass(frozen=True)
class Note(Kind):
    """A whole kind, as its one file would hold it: musical notes, which enter by their pitch."""

    scale: str = "CDEFGAB"

    name, is_offered = "note", True

    @classmethod
    def can_read(cls, values):
        return values.kind == "text" and set(values.sample) <= set(cls.scale)

    def read(self, values):
        codes, levels = values.groups
        return values.with_numbers(np.array([*map(self.scale.index, levels), np.nan])[codes])

    def spell(self, value, digits):
        return self.scale[round(value)]


@pytest.mark.panels
def test_a_new_kind_is_one_class_and_a_line_in_the_registry(monkeypatch, tmp_path):
    monkeypatch.setitem(KINDS, Note.name, Note)
    table = pd.DataFrame({"pitch": list("CDFBBFCB" * 5), "loudness": np.linspace(0, 0.1, 40)})
    w = survives_every_way_out(table, {"kinds": {"pitch": "note"}, "scale": "none"}, tmp_path)
    assert adjusted_rand_score(table.pitch.replace("D", "C"), w.labels_) == 1
    assert "mean: B against D" in w.markers().difference.tolist()


# What is done, and what is asked


@pytest.mark.parametrize(
    "make",
    [
        awkward.in_words,
        awkward.no_answers,
        awkward.stray_cells,
        awkward.islands,
        awkward.flags_and_codes,
        awkward.spending,
    ],
)
@pytest.mark.panels("toolbar")
def test_each_step_is_said_and_undone_alone(make):
    w, *_ = explore(make)
    steps, labels = findings(w, "prepared"), w.labels_
    assert steps
    assert "prepared for you: " in w._settings["summary"]
    for step in steps:
        assert send(w, "remedy", text=step["text"]) is None
        left = findings(w, "prepared")
        assert step not in left
        assert all(each in left for each in steps if each != step and "Gaps are filled" not in each["text"])
        assert not [
            each for each in w._findings if each["isWarning"] and each["kind"] in ("codes", "years", "places")
        ]
        w.undo()
        assert_array_equal(w.labels_, labels)


@pytest.mark.panels
def test_the_traits_hold_what_was_done_and_assigning_to_them_changes_it():
    w, table, _ = explore(awkward.spending)
    assert w.transform == dict.fromkeys(table, "log")
    w.transform = None
    assert not w.transform
    assert_allclose(w.cluster_centers_, table.groupby(w.labels_).mean())


@pytest.mark.panels
def test_a_click_on_another_scale_keeps_what_was_done():
    w, table, _ = explore(awkward.spending)
    click(w, scale="robust")
    assert (w.scale, w.transform) == ("robust", dict.fromkeys(table, "log"))
    click(w, scale="auto")
    click(w, transform="")
    assert (w.scale, bool(w.transform)) == ("auto", False)


@pytest.mark.panels
def test_the_column_list_sets_an_order():
    table = pd.DataFrame({"size": ["S", "M", "L"] * 20, "mass": np.linspace(0, 1, 60)})
    w = cl.ClusterExplorer(table, 2, columns=["size"])
    open_panels(w, "data sheet")
    assert send(w, "set_role", label="size", role="ordered") is None
    assert w._columns["rows"][0]["order"] == ["L", "M", "S"]
    assert send(w, "set_order", label="size", order=["M", "S", "L"]) is None
    assert w.kinds == {"size": ["M", "S", "L"]}
    assert w.labels_[1] != w.labels_[2]
    assert send(w, "set_role", label="size", role="category") is None
    assert w.cluster_centers_.shape == (2, 3)
    assert "cannot be" in send(w, "set_role", label="size", role="latitude")


@pytest.mark.panels
def test_a_default_model_holds_no_single_value_for_its_logs_or_gaps(tmp_path):
    table = made(awkward.spending)[0]
    table.loc[:2, "milk"], table.loc[:30, "soap"] = 0, np.nan
    w = cl.ClusterExplorer(table, 2)
    w.to_model().save(tmp_path / "model.json")
    saved = json.loads((tmp_path / "model.json").read_text())["preparation"]
    assert not np.isin([saved["transforms"][0]["knees"], saved["fills"]], table).any()
    assert ((table.quantile(0.49) < saved["fills"]) & (table.quantile(0.51) > saved["fills"])).all()
    assert "reproduces all" in repr(w.to_model())
    w = cl.ClusterExplorer(table, 2, transform="log", scale="none")
    assert 'one value each of "bread"' in repr(w.to_model())


# What is shown


@pytest.mark.panels
def test_places_are_a_map_at_a_true_aspect_and_whole_across_180():
    w, table, group = explore(awkward.islands)
    drawn = w.wait()._projection
    across, up = map(asdict, drawn["axes"])
    x, y = array_of(drawn["x"]), array_of(drawn["y"])
    assert (across["label"], up["label"]) == ("site_lon", "site_lat")
    assert_allclose(
        [across["offset"] + across["factor"] * x, up["offset"] + up["factor"] * y],
        [table.site_lon % 360, table.site_lat],
        rtol=1e-6,
    )
    assert up["factor"] / across["factor"] == pytest.approx(np.cos(np.radians(53.5)), rel=0.02)
    assert {170, 180, -170} <= {value for _, value in across["ticks"]}
    assert abs(w.cluster_centers_[w.labels_[group == 0][0], 0]) == pytest.approx(180, abs=0.5)
    assert_allclose(w.profile()[["site_lon", "site_lat"]], w.cluster_centers_)


@pytest.mark.parametrize(
    ("make", "settings", "words"),
    [
        (awkward.in_words, {}, r"\(Agree\) against"),
        (awkward.durations, {}, r"\d+\.?\d* minutes against \d+\.?\d* (minutes|hours)"),
        (awkward.islands, {}, r"165\.?\d*°W against 173\.?\d*°E"),
        (awkward.hours, {"periods": {"start_hour": 24}}, r"22 to 2: [78]\d"),
    ],
)
@pytest.mark.panels
def test_cards_speak_in_the_columns_own_terms(make, settings, words):
    assert (
        explore(make, **settings)[0]
        .markers()
        .difference.str.contains(words.replace("(minutes|hours)", "(?:minutes|hours)"))
        .any()
    )


def cards(w):
    return [*map(asdict, w.wait()._profiles["clusters"])]


def opened(thumbnail):
    return Image.open(io.BytesIO(base64.b64decode(thumbnail["url"].partition(",")[2])))


def test_cards_show_the_most_central_pictures_and_a_page_declares_them(tmp_path):
    w, pictures, _ = explore(digits)
    for cluster, card in enumerate(cards(w)):
        own = pictures[w.labels_ == cluster]
        nearest = own[np.argsort(((own - own.mean(axis=0)) ** 2).sum(axis=(1, 2)))[:10]]
        assert_array_equal([*map(opened, card["portrait"]["thumbnails"])], (nearest * 255 / 16).round())
        assert not card["distinctions"]
    send(w, "hover", space=w._projection["space"], row=7)
    assert_array_equal(
        opened(asdict(w._row_portrait["portrait"])["thumbnails"][0]), (pictures[7] * 255 / 16).round()
    )
    w.save_html(tmp_path / "page.html")
    assert "Small pictures of each cluster" in (tmp_path / "page.html").read_text()


def test_files_are_opened_when_shown_and_a_bad_one_gets_a_placeholder(tmp_path, monkeypatch):
    paths = [str(tmp_path / f"{at}.png") for at in range(8)]
    Image.new("RGB", (300, 150), "red").save(paths[0])
    Image.new("1", (2000, 2000)).save(paths[1])
    (tmp_path / "2.png").write_bytes((tmp_path / "0.png").read_bytes()[:80])
    (tmp_path / "3.png").mkdir()
    Image.fromarray(np.arange(0, 64000, 1000, np.uint16).reshape(8, 8)).save(paths[4])
    monkeypatch.setattr(image, "MOST_PIXELS", 10**6)
    table = pd.DataFrame({"vector": list(np.eye(8)), "file": [*paths[:7], None]})
    for images in "file", table.file[::-1], table.file.tolist():
        w = cl.ClusterExplorer(table, 2, images=images)
        open_panels(w, "rows")
        shown = [asdict(each.thumbnails[0]) for each in w._rows["portraits"]]
        assert opened(shown[0]).size == (96, 48)
        assert len(np.unique(opened(shown[4]))) == 64
        assert [each["url"] is None for each in shown] == [False, True, True, True, False, True, True, True]
        assert "too large" in shown[1]["text"]
        assert "cannot be read" in shown[2]["text"]
    assert cards(cl.ClusterExplorer(table, 2))[0]["portrait"] is None
    with pytest.raises(ValueError, match="images has 3 pictures for 8 rows"):
        cl.ClusterExplorer(table, 2, images=paths[:3])


def test_only_the_pictures_that_are_shown_are_fetched():
    asked = set()

    class Album:
        def __len__(self):
            return 3000

        def __getitem__(self, at):
            asked.add(at)
            return Image.new("L", (4, 4))

    cards(cl.ClusterExplorer(np.random.default_rng(0).random((3000, 2)), 2, images=Album()))
    assert len(asked) == 20


def test_cards_show_the_mean_curve_with_a_band_and_the_heatmap_keeps_the_order():
    w, table, _ = explore(waves, curves=True)
    for cluster, card in enumerate(cards(w)):
        own = table[w.labels_ == cluster]
        assert_allclose(card["portrait"]["line"], own.mean(), atol=1e-3)
        assert_allclose(card["portrait"]["band"], own.quantile([0.1, 0.9]), atol=1e-3)
    open_panels(w, "heatmap", "rows")
    assert [column["label"] for column in w._heatmap["columns"]] == list(table)
    assert_allclose(w._rows["portraits"][3].line, table.iloc[3], atol=1e-3)


def test_a_table_describes_a_sparse_matrix_and_holds_its_batch():
    counts, group = made(awkward.uneven_totals)
    about = pd.DataFrame({"habitat": np.array(["reef", "lake", "bog"])[group], "run": np.arange(180) % 2})
    matrix = sparse.csr_array(
        counts.to_numpy() * np.where(np.arange(90) % 2 == about[["run"]].to_numpy(), 3, 1)
    )
    settings = {"transform": "shares", "batch": "run", "describe": about}
    with pytest.raises(ValueError, match="Pass n_components"):
        cl.ClusterExplorer(matrix, 3, **settings)
    w = cl.ClusterExplorer(matrix, 3, n_components=8, columns=list(counts), color_by="habitat", **settings)
    assert adjusted_rand_score(group, w.labels_) > 0.9
    assert {card["offer"] for card in cards(w)} == {"reef", "lake", "bog"}
    assert w.markers().column.str.startswith("otu").sum() >= 30
    assert list(w.to_frame())[:3] == ["habitat", "run", "cluster"]
    variables = {"matrix": matrix, "data": matrix, "describe": about}
    exec(w.to_code(), variables)
    assert_array_equal(variables["w"].labels_, w.labels_)
    with pytest.raises(TraitError, match="only describes"):
        w.columns = ["otu1", "run"]
    with pytest.raises(ValueError, match="describe has 5 rows"):
        cl.ClusterExplorer(matrix, describe=about[:5])


def test_one_click_takes_every_offered_name_and_one_undo_takes_them_back():
    w = cl.ClusterExplorer(cl.datasets.penguins(), 3)
    w.names = {1: "mine"}
    offers = [card["offer"] for card in cards(w)]
    assert send(w, "accept_names", run=w._names["run"]) is None
    assert w.names == {0: offers[0], 1: "mine", 2: offers[2]}
    w.undo()
    assert w.names == {1: "mine"}


def test_counts_and_negations_are_put_in_plain_words():
    group = np.arange(90) % 2
    family = pd.DataFrame({"children": group * (1 + np.arange(90) % 3), "nights": np.linspace(1, 2, 90)})
    without, having = cards(cl.ClusterExplorer(family, labels=group))
    assert (without["rule"]["text"], without["offer"], having["offer"]) == (
        "no children",
        "no children",
        "with children",
    )
    texts = [
        f"My card {'is here today' if own else 'isn' + chr(39) + 't working'} {at}"
        for at, own in enumerate(group)
    ]
    card = cards(cl.ClusterExplorer(family.assign(text=texts), labels=group))[0]
    assert card["keywords"][0]["words"] == ("not working",)


def test_among_many_columns_what_a_cluster_has_comes_first():
    rng, group = np.random.default_rng(0), np.arange(200) % 2
    genes = pd.DataFrame(rng.normal(6 * group[:, None], 1, (200, 40))).assign(own=rng.normal(-2 * group))
    assert cards(cl.ClusterExplorer(genes, labels=group))[0]["distinctions"][0]["column"] == "own"


@pytest.mark.panels
def test_anndata_is_not_imported():
    cl.ClusterExplorer(made(awkward.uneven_totals)[0], 2).wait()
    assert "anndata" not in sys.modules


def first_thumbnail(cell):
    w = cl.ClusterExplorer(np.eye(4), 2, images=[cell] * 4)
    open_panels(w, "rows")
    return asdict(w._rows["portraits"][0].thumbnails[0])


def test_a_picture_is_the_same_in_each_of_its_forms(tmp_path):
    pixels, path = np.random.default_rng(0).integers(0, 256, (6, 8, 3), np.uint8), tmp_path / "picture.png"
    pixels[0, 0] = 0, 255, 0
    Image.fromarray(pixels).save(path)
    for cell in pixels, pixels.transpose(2, 0, 1), {"bytes": path.read_bytes()}, {"path": str(path)}:
        assert_allclose(np.asarray(opened(first_thumbnail(cell))), pixels)


def test_too_large_a_file_or_array_is_not_shown(tmp_path, monkeypatch):
    Image.new("L", (4, 4)).save(tmp_path / "picture.png")
    monkeypatch.setattr(image, "MOST_BYTES", 10)
    monkeypatch.setattr(image, "MOST_PIXELS", 20)
    for cell in tmp_path / "picture.png", np.eye(5):
        assert "too large" in first_thumbnail(cell)["text"]


def test_a_column_of_pictures_is_shown_without_being_named():
    pictures = [Image.new("L", (4, 4), shade) for shade in range(0, 240, 30)]
    w = cl.ClusterExplorer(pd.DataFrame({"vector": list(np.eye(8)), "picture": pictures}), 2)
    open_panels(w, "rows")
    shades = [
        opened(asdict(each.thumbnails[0])).convert("L").getpixel((0, 0)) for each in w._rows["portraits"]
    ]
    assert shades == list(range(0, 240, 30))


def test_rules_on_an_ordered_column_name_its_levels():
    sizes = ["XS", "S", "M", "L", "XL"]
    table = pd.DataFrame({"size": sizes * 40})
    w = cl.ClusterExplorer(table, kinds={"size": sizes}, labels=[0, 0, 1, 1, 2] * 40)
    rules = [card["rule"]["text"] for card in cards(w)]
    assert (rules[0], rules[2]) == ('size at most "S"', 'size is "XL"')
