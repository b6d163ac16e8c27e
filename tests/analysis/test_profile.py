"""Every figure on a card is recomputed with pandas, and every rule is read back from its printed text."""

import re

import numpy as np
import pandas as pd
import polars as pl
import pytest
from scipy import sparse

from clusterlab import datasets
from clusterlab._analysis.core.clustering import from_labels
from clusterlab._analysis.core.data import read_data
from clusterlab._analysis.core.space import Space
from clusterlab._analysis.describe.describers import find_describers
from clusterlab._analysis.describe.digits import number_text, pair_texts, percent_text, roundest
from clusterlab._analysis.describe.naming import name_parts
from clusterlab._analysis.describe.profile import (
    choose_pins,
    pinned_markers,
    profile_clusters,
    profile_selection,
)
from clusterlab._analysis.describe.tables import all_markers, marker_table, profile_table
from clusterlab._methods.silhouette import measure_silhouettes

AMOUNTS = ("spend", "visits", "age")


def fitted(data, labels, names=None, **settings):
    space = Space(read_data(data, names), **settings).fit()
    return space, from_labels(space, np.asarray(labels, int)[space.prepared.rows])


def cards(space, clustering):
    silhouettes = measure_silhouettes(space.matrix, clustering.labels, sample_size=200)
    return profile_clusters(space, clustering, silhouettes)


def markers_of(space, clustering, names):
    markers = dict(enumerate(all_markers(space, clustering)))
    return marker_table(space, markers, names, ["distinct"] * clustering.count)


def customers(n_rows, seed=0):
    rng = np.random.default_rng(seed)
    labels = rng.choice([-1, 0, 1, 2], n_rows, p=[0.05, 0.5, 0.3, 0.15])

    def by_cluster(*values):
        return np.array(values)[labels]

    def chance(*rates):
        return rng.random(n_rows) < by_cluster(*rates)

    table = pd.DataFrame(
        {
            "spend": rng.lognormal(by_cluster(6, 8.5, 6, 7), 0.7).round(-1),
            "visits": rng.poisson(by_cluster(3, 3, 14, 6)),
            "age": rng.normal(by_cluster(25, 65, 45, 45), 5).astype(np.float32),
            "member": np.where(chance(0.1, 0.1, 0.1, 0.1), np.nan, chance(0.2, 0.7, 0.5, 0.5)),
            "churn": np.where(chance(0.5, 0.05, 0.25, 0.25), "Yes", "No"),
            "plan": np.where(
                chance(0.1, 0.1, 0.8, 0.3), "gold", rng.choice(["basic", "plus", "trial"], n_rows)
            ),
            "rating": np.where(chance(0.05, 0.8, 0.05, 0.1), np.nan, rng.normal(size=n_rows)),
        }
    )
    table.loc[chance(0.03, 0.03, 0.03, 0.03), "spend"] = np.nan
    table.loc[chance(0.1, 0.1, 0.1, 0.1), "plan"] = None
    return table, labels


def by_pandas(cells, level, measure):
    if measure != "rate" or level is None:
        return cells.astype(float).agg("median" if measure == "median" else "mean")
    if level == "(missing)":
        return cells.isna().mean()
    if pd.api.types.is_numeric_dtype(cells):
        ends = [float(end.replace(",", "")) for end in level.split(" to ")]
        return cells.dropna().between(ends[0], ends[-1]).mean()
    return cells.value_counts(normalize=True).get(level, 0)


def obeying(table, text):
    mask, column = np.ones(len(table), bool), None
    for clause in text.split(" and "):
        named, relation, bound = re.fullmatch(r"(?:(\S+) )?(above|below|is not|is) (.+)", clause).groups()
        cells = table[column := named or column]
        if pd.api.types.is_numeric_dtype(cells):
            bound = (
                {"True": True, "False": False}[bound]
                if cells.dtype == bool
                else float(bound.replace(",", ""))
            )
        else:
            (bound,) = re.fullmatch(r'"(.+)"', bound).groups()
        mask &= {"above": cells.gt, "below": cells.lt, "is": cells.eq, "is not": cells.ne}[relation](
            bound
        ).to_numpy()
    return mask


def check_rule(rule, table, inside):
    mask = obeying(table, rule.text)
    assert (rule.coverage, rule.precision) == pytest.approx((mask[inside].mean(), inside[mask].mean()))


@pytest.mark.parametrize(
    ("n_rows", "is_polars", "settings"),
    [
        (900, False, {}),
        (900, True, {"missing": "median", "scale": "robust"}),
        (900, False, {"transform": "rank", "metric": "cosine", "set_aside": tuple(range(50))}),
        (30_000, False, {"transform": {"spend": "log"}}),
    ],
)
def test_every_figure_equals_pandas(n_rows, is_polars, settings):
    table, labels = customers(n_rows)
    own = {name: [None if pd.isna(cell) else cell for cell in table[name].tolist()] for name in table}
    space, clustering = fitted(pl.DataFrame(own) if is_polars else table, labels, columns=AMOUNTS, **settings)
    table, seen = table.iloc[space.prepared.rows], set()
    pinned = pinned_markers(space, clustering, tuple(range(table.shape[1])))
    for cluster, card in enumerate(cards(space, clustering)):
        inside = clustering.labels == cluster
        assert (card.size, card.share) == (inside.sum(), inside.mean())
        assert {each.column for each in pinned[cluster]} == set(table)
        for each in (*card.distinctions, *pinned[cluster]):
            expected = [
                by_pandas(table[each.column][rows], each.level, each.measure) for rows in (inside, ~inside)
            ]
            assert [each.value, each.rest] == pytest.approx(expected, rel=1e-9)
            printed = [float(text.replace(",", "").replace("%", "e-2")) for text in each.shown]
            assert printed == pytest.approx(expected, rel=0.05)
            seen.add((each.column, each.measure))
        check_rule(card.rule, table, inside)
        assert set(card.rule.columns) <= set(AMOUNTS)
        points = space.matrix[inside]
        nearest = np.argsort(np.linalg.norm(points - points.mean(axis=0), axis=1), kind="stable")[:3]
        assert [row.position for row in card.typical] == space.prepared.rows[inside][nearest].tolist()
    assert {
        ("spend", "median"),
        ("age", "mean"),
        ("age", "rate"),
        ("rating", "rate"),
        ("churn", "rate"),
    } <= seen


@pytest.mark.parametrize("seed", range(8))
def test_medians_and_rules_hold_on_small_tables_full_of_ties(seed):
    rng = np.random.default_rng(seed)
    table = pd.DataFrame({"a": np.append(rng.integers(6, size=40), 500), "b": rng.integers(9, size=41) / 10})
    table = table.astype({"b": np.float32}).assign(c=rng.random(41) < 0.5)
    labels = np.where(table.b > 0.45, 0, np.where(table.c, 1, 2))
    space, clustering = fitted(table, labels, columns=("a", "b", "c"))
    for cluster, (card, (pin,)) in enumerate(
        zip(cards(space, clustering), pinned_markers(space, clustering, (0,)), strict=True)
    ):
        assert (pin.value, pin.rest) == (
            table.a[labels == cluster].median(),
            table.a[labels != cluster].median(),
        )
        check_rule(card.rule, table, labels == cluster)
        assert card.rule.coverage == card.rule.precision == 1


def test_the_typical_rows_of_large_data_are_near_their_cluster_s_mean():
    labels = np.arange(120_000) % 2
    X = np.random.default_rng(0).normal(10.0 * labels[:, None], size=(120_000, 2))
    for cluster, card in enumerate(cards(*fitted(X, labels))):
        assert abs(X[[row.position for row in card.typical]] - 10 * cluster).max() < 0.15


def test_a_planted_rule_is_found_in_round_numbers():
    table = pd.DataFrame(
        np.random.default_rng(0).lognormal(8.5, 1, (4000, 3)), columns=["Fresh", "Milk", "Soap"]
    )
    rule = cards(*fitted(table, (table.Fresh > 12_000) & (table.Milk < 3_000)))[1].rule
    assert (rule.text, rule.shown) == ("Fresh above 12,000 and Milk below 3,000", ("100%", "100%"))


@pytest.mark.parametrize("share", [0.5, 0.97])
def test_groups_drawn_by_lot_get_no_rule_and_no_name(share):
    rng = np.random.default_rng(0)
    for card in cards(*fitted(rng.normal(size=(3000, 4)), rng.random(3000) > share)):
        assert (card.rule, card.offer) == (None, None)


def test_close_figures_get_enough_digits_to_differ():
    labels = np.repeat([0, 1], 50)
    (marker,) = cards(*fitted({"latitude": 40.7061 + 0.0067 * labels}, labels))[1].distinctions
    assert marker.shown == ("40.713", "40.706")
    assert pair_texts(12_345.678, 2_000.2) == ("12,346", "2,000")
    assert pair_texts(2.5e-9, 1e-9) == ("2.50e-09", "1.00e-09")
    assert pair_texts(3e9, 0.0123) == ("3,000,000,000", "0.0123")
    assert pair_texts(1.73, -1.7e-18) == ("1.73", "0")
    assert pair_texts(0, np.nan) == ("0", "none")
    assert [percent_text(share) for share in (0, 0.0004, 0.265, 0.99996, 1)] == [
        "0%",
        "0.04%",
        "26.5%",
        "99.996%",
        "100%",
    ]


def test_a_round_bound_lies_in_its_range_and_reads_back_exactly():
    rng = np.random.default_rng(0)
    for low, width in zip(
        rng.normal(size=300) * 10.0 ** rng.integers(-20, 20, 300), rng.random(300) ** 9, strict=True
    ):
        bound = roundest(low, low + abs(low) * width)
        assert low <= bound <= low + abs(low) * width
        assert float(number_text(bound).replace(",", "")) == bound
    assert [roundest(*ends) for ends in [(11_870, 12_240), (0.31, 0.39), (-3, 8), (41, 46)]] == [
        12_000,
        0.35,
        0,
        45,
    ]


def test_a_selection_of_gentoos_is_explained_by_species_and_flippers():
    table = datasets.penguins()
    space = Space(read_data(table)).fit()
    card = profile_selection(space, (table["species"] == "Gentoo").to_numpy()[space.prepared.rows], None)
    markers = {each.column: each for each in card.distinctions}
    assert (card.size, card.silhouette, card.distinctions[0].sentence) == (
        123,
        None,
        "Gentoo: 100% against 0%",
    )
    assert markers["flipper_length_mm"].value == pytest.approx(217.187, abs=1e-3)
    assert "sex" not in markers


def test_nothing_sets_apart_all_rows_or_none():
    space = Space(read_data({"a": [1.0, 2, 6], "kind": ["p", "p", "q"], "name": ["x", "y", "z"]})).fit()
    everything = profile_selection(space, np.ones(3, bool), np.full(3, np.nan))
    assert (everything.share, everything.silhouette, everything.distinctions, everything.rule) == (
        1,
        None,
        (),
        None,
    )
    assert [row.name for row in everything.typical] == ["y", "x", "z"]
    nothing = profile_selection(space, np.zeros(3, bool), np.zeros(3))
    assert (nothing.size, nothing.silhouette, nothing.typical, nothing.distinctions) == (0, None, (), ())


def test_a_constant_column_distinguishes_nothing():
    space = Space(read_data([[0.3, 0], [0.3, 1], [0.1 + 0.2, 8]])).fit()
    card = profile_selection(space, np.array([True, True, False]), None)
    assert [each.column for each in card.distinctions] == ["Column 1"]


def test_names_say_what_sets_each_cluster_apart():
    table = datasets.penguins()
    offers = [card.offer for card in cards(*fitted(table, pd.factorize(table["species"], sort=True)[0]))]
    assert offers == ["Adelie", "Chinstrap", "Gentoo"]
    labels = np.repeat(range(4), 30)
    corners = np.random.default_rng(0).normal(np.column_stack([labels // 2, labels % 2]), 0.1)
    offers = [
        set(card.offer.split(", ")) for card in cards(*fitted(corners, labels, ["unit_price", "stock"]))
    ]
    assert offers == [
        {f"{one} unit price", f"{two} stock"} for one in ("low", "high") for two in ("low", "high")
    ]


def test_a_name_says_nothing_twice():
    labels = np.repeat([0, 1], 40)
    plans = np.where(labels, np.resize(["gold", "silver"], 80), "No phone")
    table = pd.DataFrame({"size": labels + np.linspace(0, 0.5, 80), "phone": labels, "plan": plans})
    markers = cards(*fitted(table, labels))[0].distinctions
    assert {each.column for each in markers} == {"size", "phone", "plan"}
    describers = {each.label: each for each in find_describers(fitted(table, labels)[0])}
    assert sorted(name_parts([], markers, describers).texts) == ["No phone", "low size"]


def test_a_name_gives_a_no_as_an_answer_which_suits_nouns_and_adjectives_alike():
    labels = np.repeat([0, 1], 40)
    table = pd.DataFrame({"female": labels, "partner": labels})
    offers = [card.offer for card in cards(*fitted(table, labels))]
    assert offers == ["female: no, partner: no", "female, partner"]


def test_a_rule_quotes_its_level():
    labels = np.repeat([0, 1], 40)
    security = np.where(labels, np.resize(["Yes", "No"], 80), "No internet service")
    table = pd.DataFrame({"x": np.arange(80) % 40 / 3, "security": security})
    assert cards(*fitted(table, labels))[1].rule.text == 'security is not "No internet service"'


def test_the_likely_outcome_and_the_colouring_column_are_pinned_until_unpinned():
    table, labels = customers(300)
    space, _ = fitted(table, labels, columns=(*AMOUNTS, "member"))
    assert choose_pins(space, None, {}) == (4,)
    assert choose_pins(space, "plan", {"churn": False, "age": True, "gone": True}) == (5, 2)


@pytest.mark.parametrize("is_spread", [False, True])
def test_texts_are_described_by_keywords_and_never_by_coordinates(is_spread):
    rng = np.random.default_rng(0)
    labels, topics = np.repeat([0, 1, 2], 40), ["exchange rate", "refund", "航空"]
    endings = rng.choice(["today", "again", "soon", "online"], 120)
    texts = [
        f"Why is the {topics[topic]} on my account {at} wrong {endings[at]}? " * 9
        for at, topic in enumerate(labels)
    ]
    vectors = rng.normal(rng.normal(size=(3, 40))[labels], 0.2)
    table = pd.DataFrame(vectors).add_prefix("e") if is_spread else pd.DataFrame({"vector": list(vectors)})
    space, clustering = fitted(table.assign(text=texts), labels)
    for cluster, card in enumerate(cards(space, clustering)):
        assert (card.keywords[0].words, card.offer) == ((topics[cluster],), topics[cluster])
        assert (card.distinctions, card.rule, card.columns) == ((), None, ("text",))
        assert [row.text for row in card.typical] == [texts[row.position].strip() for row in card.typical]
        assert labels[[row.position for row in card.typical]].tolist() == [cluster] * 3
    markers = markers_of(space, clustering, {})
    assert markers[["level", "value", "rest"]].to_numpy().tolist() == [[topic, 1, 0] for topic in topics]
    assert profile_table(space, clustering, None, {})["text (keywords)"].tolist() == topics


def test_documents_are_described_by_their_top_terms():
    documents = datasets.topics()
    space, clustering = fitted(documents.data, documents.labels, documents.columns)
    dense = pd.DataFrame(sparse.csr_array(documents.data).toarray(), columns=documents.columns)
    for cluster, (card, word) in enumerate(
        zip(cards(space, clustering), ["orbit", "pitcher", "windows"], strict=True)
    ):
        inside, first = documents.labels == cluster, card.distinctions[0]
        assert (first.column, card.offer.split(", ")[0]) == (word, word)
        assert (first.value, first.rest) == pytest.approx(
            (dense[word][inside].mean(), dense[word][~inside].mean())
        )
    table = profile_table(space, clustering, None, {})
    assert list(table) == ["cluster", "name", "size", "silhouette", "top_terms"]
    assert table["top_terms"][0].startswith("orbit, launch, moon")


def test_the_tables_rank_the_markers_and_add_the_describing_columns():
    table, labels = customers(900)
    space, clustering = fitted(table, labels, columns=AMOUNTS)
    markers = markers_of(space, clustering, {1: "Big"})
    assert list(markers) == [
        "cluster",
        "name",
        "column",
        "level",
        "measure",
        "value",
        "rest",
        "strength",
        "difference",
        "verdict",
    ]
    for (_, rows), card in zip(markers.groupby("cluster"), cards(space, clustering), strict=True):
        assert rows.strength.abs().is_monotonic_decreasing
        assert list(zip(rows.column, rows.value, strict=True)) == [
            (each.column, each.value) for each in card.distinctions
        ]
    assert markers.name.unique().tolist() == ["Cluster 0", "Big", "Cluster 2"]

    profile = profile_table(space, clustering, None, {})
    groups = table[table.spend.notna() & (labels >= 0)].groupby(labels[table.spend.notna() & (labels >= 0)])
    assert list(profile)[:7] == ["cluster", "name", "size", "silhouette", *AMOUNTS]
    expected = {
        "spend": groups.spend.mean(),
        "spend (median)": groups.spend.median(),
        "member": groups.member.mean(),
        "rating": groups.rating.mean(),
        "churn: Yes": groups.churn.value_counts(normalize=True)[:, "Yes"],
        "plan: gold": groups.plan.value_counts(normalize=True)[:, "gold"],
    }
    np.testing.assert_allclose(profile[list(expected)], pd.DataFrame(expected))


def test_the_profile_table_is_of_the_user_s_kind_and_loses_no_column():
    space, clustering = fitted(pl.DataFrame({"size": [1.0, 3, 10, 11], "b": [0.0, 0, 4, 5]}), [0, 0, 1, -1])
    table = profile_table(space, clustering, np.array([0.5, 1, np.nan, 0]), {1: "Big"})
    assert table.to_dict(as_series=False) == {
        "cluster": [0, 1],
        "name": ["Cluster 0", "Big"],
        "size": [2, 1],
        "silhouette": [0.75, None],
        "size_mean": [2, 10],
        "b": [0, 4],
    }
    assert isinstance(markers_of(space, clustering, {}), pl.DataFrame)
    assert len(markers_of(space, from_labels(space, np.full(4, -1)), {})) == 0
