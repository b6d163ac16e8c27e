import json
import re

import numpy as np
import pandas as pd
import pytest

import clusterlab as cl
from clusterlab._widgets.explorer.views import VIEWS
from tests.widgets.requests import findings, send


def test_the_cards_are_sent_unasked_and_after_every_plot(penguins, monkeypatch):
    sent, publish = [], cl.ClusterExplorer._publish
    monkeypatch.setattr(
        cl.ClusterExplorer, "_publish", lambda w, *news: (sent.append(news[0]), publish(w, *news))
    )
    w = cl.ClusterExplorer(penguins, 3).wait()
    # What gives way, such as a slow map, takes longer than the cards and so comes after them.
    plots = {view.name for view in VIEWS if view.panel and not (view.is_tab or view.gives_way)} & set(sent)
    assert {"_silhouettes", "_tree", "_sweep"} <= plots <= set(sent[: sent.index("_profiles")])
    assert [card.size for card in w._profiles["clusters"]] == np.bincount(w.labels_ + 1)[1:].tolist()


def test_a_column_is_pinned_by_a_click_or_by_colouring_with_it(penguins):
    w = cl.ClusterExplorer(penguins.assign(tag=[f"bird-{at}" for at in range(344)]), 3, color_by="sex")
    assert send(w, "show_on_cards", label="body_mass_g", shown=True) is None
    assert w._profiles["pins"] == ["sex", "body_mass_g"]
    assert send(w, "show_on_cards", label="sex", shown=False) is None
    w.n_clusters = 4
    masses = [marker.value for (marker,) in w.wait()._profiles["pinned"]]
    assert masses == pytest.approx(penguins.body_mass_g.groupby(w.labels_).mean().drop(-1).tolist())
    assert "no figure" in send(w, "show_on_cards", label="tag", shown=True)
    assert "no column" in send(w, "show_on_cards", label="nothing", shown=True)


def test_the_snapshot_names_the_columns_that_it_draws_on(penguins):
    notes = [f"this {kind} was seen on day {at}" for at, kind in enumerate(penguins.species)]
    cards = cl.ClusterExplorer(penguins.assign(note=notes, same=1), 3).wait()._profiles
    shown = {marker.column for card in cards["clusters"] for marker in card.distinctions}
    assert {"species", "island"} <= shown
    assert (set(cards["columns"]), cards["quoted"]) == ({*shown, "note"}, "note")


def test_noise_has_no_card_and_counts_among_the_rest():
    w = cl.ClusterExplorer({"x": [0.0, 1, 2, 10, 11, 12, 14]}, labels=[0, 0, 0, 1, 1, 1, -1]).wait()
    w.names = {0: "Low"}
    assert (w._profiles["nNoise"], len(w._profiles["clusters"])) == (1, 2)
    first = w.markers().iloc[0]
    assert first[["cluster", "name", "column", "value", "rest", "strength"]].tolist() == [
        0,
        "Low",
        "x",
        1,
        11.75,
        pytest.approx(-1),
    ]
    assert first["difference"] == "mean: 1.0 against 11.8"


def test_given_distances_are_not_taken_for_columns():
    points = np.repeat([0.0, 10], 6) + np.arange(12) / 10
    w = cl.ClusterExplorer(abs(points - points[:, None]), 2, metric="precomputed").wait()
    assert (len(w.markers()), w._profiles["columns"], len(w._profiles["clusters"])) == (0, [], 2)


def test_the_buttons_keep_an_outcome_out_of_the_distance_and_on_the_cards():
    rng = np.random.default_rng(0)
    table = pd.DataFrame(rng.normal(size=(300, 2)), columns=["x", "y"])
    table[["a", "b", "c"]] = rng.integers(2, size=(300, 3))
    table[["plan", "town"]] = rng.choice(["one", "two", "three"], (300, 2))
    table["left"] = rng.choice(["Yes", "No"], 300)
    w = cl.ClusterExplorer(table, 2, columns=["x", "y"], categories=["a", "b", "c"]).wait()
    (finding,) = (each for each in w._findings if each["remedy"] == 'Include all but "left"')
    assert send(w, "remedy", text=finding["text"]) is None
    assert (w.columns, w._profiles["pins"]) == (["x", "y", "plan", "town"], ["left"])


def test_pinned_columns_are_kept_by_the_session_file_saved_pages_and_undo(penguins, tmp_path):
    w = cl.ClusterExplorer(penguins, 3, color_by="sex", session=tmp_path / "work.json")
    for label, shown in [("island", True), ("body_mass_g", True), ("sex", False)]:
        send(w, "show_on_cards", label=label, shown=shown)
    again = cl.ClusterExplorer(penguins, 3, color_by="sex", session=tmp_path / "work.json").wait()
    assert again._profiles["pins"] == ["island", "body_mass_g"]
    w.save_html(tmp_path / "page.html")
    page = re.search(r'id="page">(.*?)</script>', (tmp_path / "page.html").read_text("utf-8"))[1]
    assert json.loads(json.loads(page)["state"]["_profiles"]["json"])["pins"] == ["island", "body_mass_g"]
    send(w, "undo")
    assert w._profiles["pins"] == ["sex", "island", "body_mass_g"]


@pytest.mark.parametrize(
    ("middle", "level"),
    [
        (np.float32([-0.18, 0, 0.1, 0.2, 0.28]), "-0.18 to 0.28"),
        (np.array([-1, 0, 0.1, 0.2, 2]) / 3, "-0.335 to 0.67"),
    ],
)
def test_ranges_and_tooltips_have_few_digits(middle, level):
    x = np.concatenate([np.linspace(-3, -1, 20), np.repeat(middle, 2)[1:], np.linspace(1, 3, 20)])
    w = cl.ClusterExplorer({"x": x}, labels=np.repeat([0, 1, 2], [20, 9, 20])).wait()
    (marker,) = w._profiles["clusters"][1].distinctions
    assert (marker.level, marker.value, marker.rest) == (level, 1, 0)
    ((_, cells),) = w._row_values["columns"]
    assert max(map(len, cells)) <= 7
    assert list(map(float, cells)) == pytest.approx(x, abs=0.01)


@pytest.mark.parametrize("names", [{0: "Low"}, {0: "Low", 1: "Middle"}])
def test_giving_a_merged_cluster_its_name_again_clears_its_note(names):
    w = cl.ClusterExplorer({"x": [0.0, 1, 2, 10, 11, 12, 50, 51, 52]}, 3)
    w.names = names
    w.n_clusters = 2
    name, flag = w.names[0], w.wait()._names["flags"][0]
    assert flag.startswith("Merged")
    assert send(w, "rename", run=w._names["run"], cluster=0, name=name) is None
    assert (w.names, w._names["flags"]) == ({0: name}, [None, None])
    send(w, "undo")
    assert w._names["flags"] == [flag, None]


def test_the_profile_has_the_coordinates_of_vectors_last():
    texts = [f"please {verb} my card number {at}" for verb in ("block", "send") for at in range(10)]
    vectors = np.repeat(np.eye(3)[:2], 10, axis=0) + np.random.default_rng(0).normal(0, 0.1, (20, 3))
    profile = cl.ClusterExplorer(pd.DataFrame({"text": texts, "vector": list(vectors)}), 2).profile()
    assert list(profile)[4:] == ["text (keywords)", "vector[0]", "vector[1]", "vector[2]"]


def test_one_large_cluster_beside_a_tiny_one_is_the_first_warning():
    x = np.append(np.linspace(0, 1, 200), [1.1, 1.11])
    w = cl.ClusterExplorer({"x": x}, 2, method="tree", linkage="single").wait()
    first = w._findings[0]
    assert first["isWarning"]
    assert first["text"].startswith("One cluster has 200 rows, and the other is tiny, with 2 rows.")
    w.linkage = "ward"
    assert not findings(w, "tiny clusters") + findings(w, "one large cluster")
