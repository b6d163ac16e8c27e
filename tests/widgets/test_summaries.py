"""What a widget or a model prints, and the tables that it gives, where the usual case does not apply."""

import numpy as np
import pandas as pd
import pytest

import clusterlab as cl
from tests.widgets.notebooks import customers

pytestmark = pytest.mark.panels()

TABLE = customers(120).drop(columns="customer_id")


def test_a_lab_prints_its_verdict_until_it_is_closed():
    lab = cl.ConsistencyLab().wait()
    assert repr(lab).endswith(f"{lab.n_clusters} centres\n{lab.verdict_}")
    lab.close()
    assert repr(lab) == "ConsistencyLab(closed)"


def test_a_lesson_prints_its_scene_until_it_is_closed():
    lesson = cl.Walkthrough([{"title": "One", "caption": "First"}, {"title": "Two", "caption": "Second"}])
    lesson.scene = 1
    assert repr(lesson) == "Walkthrough, scene 2 of 2: Two\nSecond"
    lesson.close()
    assert repr(lesson) == "Walkthrough(closed)"


def test_an_explorer_prints_its_trust_until_it_is_closed():
    w = cl.ClusterExplorer(TABLE, 4)
    assert set(w.trust().verdict) == {"distinct"}
    assert "distinct" in repr(w)
    w.close()
    assert repr(w) == "ClusterExplorer(closed)"


def test_a_model_prints_its_names_and_groups():
    w = cl.ClusterExplorer(TABLE, 4, method="kmeans", n_groups=2)
    w.names = {0: "Keen"}
    heading = repr(w.to_model()).splitlines()[0]
    assert 'named "Keen"' in heading
    assert heading.endswith("in 2 groups")


def test_a_profile_gives_only_the_commonest_of_many_levels():
    towns = [f"town {at}" for at in range(40)]
    table = pd.DataFrame(
        {"x": np.arange(400.0), "town": (towns * 4 + ["Ayr"] * 40) + (towns * 4 + ["Ely"] * 40)}
    )
    profile = cl.ClusterExplorer(table, labels=np.repeat([0, 1], 200)).profile()
    assert profile["town (commonest)"].tolist() == ["Ayr", "Ely"]


def test_one_cluster_of_sparse_rows_has_no_terms_that_set_it_apart():
    profile = cl.ClusterExplorer(cl.datasets.topics(60).data, 1, method="kmeans").profile()
    assert profile.filter(like="terms").squeeze() == ""
