import numpy as np
import pandas as pd
import polars as pl
import pytest
from numpy.testing import assert_allclose
from scipy import sparse

from clusterlab import datasets
from clusterlab._analysis.describe.profile import profile_clusters, profile_selection, profile_table
from clusterlab._tables import SCALES, prepare, read_source


def prepared_pair(data, names=None, **settings):
    source = read_source(data, names)
    return source, prepare(source, **settings)


@pytest.mark.parametrize("scale", SCALES)
@pytest.mark.parametrize("make", [pd.DataFrame, np.array, sparse.csr_array])
def test_profiles_match_a_direct_computation(make, scale):
    rng = np.random.default_rng(0)
    labels = rng.integers(-1, 3, 30_000)
    cells = rng.normal(rng.normal(size=(4, 6))[labels]) * [1, 10, 100, 1, 1, 0.01]
    cells[7, 2] = np.nan
    source, prepared = prepared_pair(make(cells), scale=scale)
    labels, cells, silhouettes = labels[prepared.rows], cells[prepared.rows], rng.random(prepared.n_rows)
    space = sparse.csr_array(prepared.matrix).toarray()
    profiles = profile_clusters(source, prepared, labels, silhouettes)
    assert len(profiles) == 3
    for cluster, profile in enumerate(profiles):
        inside = labels == cluster
        mean, rest = cells[inside].mean(axis=0), cells[~inside].mean(axis=0)
        effects = (mean - rest) / cells.std(axis=0)
        order = np.argsort(-abs(effects))[:4]
        nearest = np.argsort(np.linalg.norm(space[inside] - space[inside].mean(axis=0), axis=1))[:3]
        assert (profile.size, profile.share) == (inside.sum(), inside.mean())
        assert profile.silhouette == pytest.approx(silhouettes[inside].mean())
        assert [each.column for each in profile.distinctions] == [source.columns[j].label for j in order]
        found = [(each.mean, each.rest_mean, each.effect) for each in profile.distinctions]
        assert_allclose(found, np.column_stack([mean, rest, effects])[order])
        assert [row.position for row in profile.typical] == prepared.rows[inside][nearest].tolist()


def test_a_selection_of_gentoos_is_explained_by_flippers_and_species():
    table = datasets.penguins()
    source, prepared = prepared_pair(table)
    profile = profile_selection(
        source, prepared, (table["species"] == "Gentoo").to_numpy()[prepared.rows], None
    )
    assert (profile.size, profile.silhouette) == (123, None)
    assert profile.distinctions[0].column == "flipper_length_mm"
    assert profile.distinctions[0].mean == pytest.approx(217.187, abs=1e-3)
    assert [mix.column for mix in profile.mixes] == ["species", "island", "sex"]
    assert profile.mixes[2].levels == ("male", "female", "missing")
    assert_allclose(profile.mixes[2].shares, np.array([61, 58, 4]) / 123)


def test_nothing_sets_apart_all_rows_or_none():
    source, prepared = prepared_pair({"a": [1.0, 2, 6], "kind": ["p", "p", "q"], "name": ["x", "y", "z"]})
    everything = profile_selection(source, prepared, np.ones(3, bool), np.full(3, np.nan))
    assert (everything.share, everything.silhouette, everything.distinctions) == (1, None, ())
    assert [row.name for row in everything.typical] == ["y", "x", "z"]
    nothing = profile_selection(source, prepared, np.zeros(3, bool), np.zeros(3))
    assert (nothing.size, nothing.silhouette, nothing.typical, nothing.mixes) == (0, None, (), ())


def test_a_constant_column_distinguishes_nothing():
    source, prepared = prepared_pair([[0.3, 0], [0.3, 1], [0.1 + 0.2, 8]])
    profile = profile_selection(source, prepared, np.array([True, True, False]), None)
    assert [each.column for each in profile.distinctions] == ["Column 1"]


def test_documents_are_described_by_their_top_terms():
    documents = datasets.topics()
    source, prepared = prepared_pair(documents.data, documents.columns)
    profiles = profile_clusters(source, prepared, documents.labels, None)
    assert [profile.distinctions[0].column for profile in profiles] == ["orbit", "pitcher", "windows"]
    table = profile_table(source, prepared, documents.labels, None, ["a", "b", "c"])
    assert list(table) == ["cluster", "name", "size", "silhouette", "top_terms"]
    assert table["top_terms"][0].startswith("orbit, launch, moon")


def test_the_profile_table_is_of_the_user_s_kind_and_loses_no_column():
    source, prepared = prepared_pair(pl.DataFrame({"size": [1.0, 3, 10, 99], "b": [0.0, 0, 4, 5]}))
    table = profile_table(
        source, prepared, np.array([0, 0, 1, -1]), np.array([0.5, 1, np.nan, 0]), {1: "Big"}
    )
    assert table.to_dict(as_series=False) == {
        "cluster": [0, 1],
        "name": ["Cluster 0", "Big"],
        "size": [2, 1],
        "silhouette": [0.75, None],
        "size_mean": [2, 10],
        "b": [0, 4],
    }
