import numpy as np
import pandas as pd
import pytest
from scipy import sparse, stats

from clusterlab._analysis.core.clustering import from_labels
from clusterlab._analysis.core.data import read_data
from clusterlab._analysis.core.space import Space
from clusterlab._analysis.describe.describers import find_describers
from clusterlab._analysis.describe.markers import GAPS, MIDDLE, rank_columns


def ranked(data, labels, **settings):
    space = Space(read_data(data), **settings).fit()
    return rank_columns(space, from_labels(space, np.asarray(labels, int)[space.prepared.rows]))


def labels_of(ranking, group):
    return [ranking.describers[place].label for place in ranking.of_group(group)]


@pytest.mark.parametrize(("n_rows", "tolerance"), [(600, 1e-12), (60_000, 0.04)])
def test_strength_is_the_mann_whitney_statistic(n_rows, tolerance):
    rng = np.random.default_rng(0)
    labels = rng.choice([-1, 0, 1], n_rows, p=[0.1, 0.8, 0.1])
    high = labels == 1
    table = pd.DataFrame(
        {
            "smooth": rng.normal(high),
            "tied": rng.poisson(1 + 2 * high),
            "gappy": np.where(rng.random(n_rows) < 0.2, np.nan, rng.lognormal(-1.0 * high)),
            "flag": rng.random(n_rows) < 0.2 + 0.5 * high,
        }
    )
    ranking = ranked(table, labels, columns=("smooth",))
    for place, name in enumerate(table):
        inside, rest = (table[name][rows].dropna().astype(float) for rows in (high, ~high))
        expected = 2 * stats.mannwhitneyu(inside, rest).statistic / len(inside) / len(rest) - 1
        assert ranking.strengths[1, place] == pytest.approx(expected, abs=tolerance)


def test_columns_of_every_kind_share_one_ranking_and_unrelated_ones_stay_out():
    rng = np.random.default_rng(1)
    labels = np.repeat([0, 1], 500)
    table = pd.DataFrame(
        {
            "x": rng.normal(labels * 6.0),
            "weak": rng.normal(labels * 0.4),
            "plan": np.where(rng.random(1000) < 0.1 + 0.7 * labels, "gold", rng.choice(["a", "b"], 1000)),
            "unrelated": rng.normal(size=1000),
            "town": rng.choice([f"town {at}" for at in range(90)], 1000),
            "id": np.arange(1000),
        }
    )
    ranking = ranked(table, labels, columns=("x",))
    assert labels_of(ranking, 1) == ["x", "plan", "weak"]
    assert [each.label for each in ranking.most_telling(2)] == ["x", "plan"]


def test_a_group_in_the_middle_and_one_with_gaps_are_told_apart():
    rng = np.random.default_rng(2)
    labels = np.repeat([0, 1, 2], 100)
    table = {"x": rng.normal(labels * 10.0), "y": np.where(labels == 2, np.nan, rng.normal(size=300))}
    ranking = ranked(table, labels, columns=("x",))
    assert (ranking.aspects[1, 0], ranking.aspects[2, 1]) == (MIDDLE, GAPS)
    assert ranking.strengths[[1, 2], [0, 1]] == pytest.approx(1)


def test_a_tiny_group_among_many_rows_is_marked_by_its_furthest_column():
    X = np.random.default_rng(3).normal(size=(50_000, 3))
    X[7] = [6, 0, 900]
    assert labels_of(ranked(X, np.arange(50_000) == 7), 1) == ["Column 2", "Column 0"]


def test_a_sparse_matrix_is_marked_by_the_terms_that_a_group_has():
    X = (np.random.default_rng(0).random((200, 500)) < 0.02) * 0.5
    X[:100, 17] = X[100:, 400] = 1
    ranking = ranked(sparse.csr_array(X), np.repeat([0, 1], 100))
    assert (labels_of(ranking, 0)[0], labels_of(ranking, 1)[0]) == ("Column 17", "Column 400")
    assert "Column 400" not in labels_of(ranking, 0)


def test_each_column_is_described_in_the_way_that_suits_it():
    rng = np.random.default_rng(4)
    table = pd.DataFrame(rng.normal(size=(200, 40))).add_prefix("e")
    assert len(find_describers(Space(read_data(table)).fit())) == 40
    table = table.assign(
        note=[f"question number {at} about fees" for at in range(200)],
        spend=rng.lognormal(size=200),
        refunds=np.where(np.arange(200) < 20, rng.lognormal(size=200), 0),
        member=rng.integers(2, size=200),
        channel=rng.integers(1, 3, 200),
        same=1.5,
        vector=list(rng.normal(size=(200, 3))),
    )
    found = find_describers(Space(read_data(table)).fit())
    assert [(each.label, each.kind, each.is_skewed) for each in found] == [
        ("note", "text", False),
        ("spend", "amount", True),
        ("refunds", "amount", False),
        ("member", "flag", False),
        ("channel", "category", False),
    ]
