import numpy as np
import pandas as pd
import pytest

import clusterlab as cl
from clusterlab._widgets.explorer.views import VIEWS
from tests.widgets.requests import send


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
