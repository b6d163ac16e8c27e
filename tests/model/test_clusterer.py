"""``Clusterer`` by scikit-learn's own checks, and beside the explorer."""

import inspect

import numpy as np
from sklearn.base import clone
from sklearn.metrics import adjusted_rand_score, make_scorer
from sklearn.model_selection import GridSearchCV, KFold
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import parametrize_with_checks

import clusterlab as cl
from tests.processes import run_python


@parametrize_with_checks([cl.Clusterer()])
def test_scikit_learns_checks(estimator, check, monkeypatch):
    monkeypatch.setenv("SCIPY_ARRAY_API", "1")  # Without it, one of them skips itself.
    check(estimator)


def test_it_has_the_explorers_defaults_and_gives_its_labels():
    explorers = inspect.signature(cl.ClusterExplorer).parameters
    assert all(explorers[name].default == value for name, value in cl.Clusterer().get_params().items())
    table = cl.datasets.penguins()
    for settings in ({}, {"method": "tree", "transform": "rank"}):
        fitted, w = (
            clone(cl.Clusterer().set_params(**settings)).fit(table),
            cl.ClusterExplorer(table, **settings),
        )
        assert (fitted.method_, fitted.labels_.tolist()) == (w.method_, w.labels_.tolist())
        assert (fitted.predict(table) == w.predict(table)).all()
        w.close()


def test_a_search_over_a_pipeline_finds_the_true_count():
    blobs = cl.datasets.blobs(200)
    grid, score = {"clusterer__n_clusters": [2, blobs.labels.max() + 1, 9]}, make_scorer(adjusted_rand_score)
    search = GridSearchCV(
        make_pipeline(StandardScaler(), cl.Clusterer()),
        grid,
        scoring=score,
        cv=KFold(2, shuffle=True, random_state=0),
    )
    assert search.fit(blobs.data, blobs.labels).best_index_ == 1
    assert len(np.unique(search.predict(blobs.data))) == blobs.labels.max() + 1


def test_it_imports_no_widget():
    script = """
import sys, clusterlab as cl
cl.Clusterer(2).fit([[0.0], [1], [8], [9]])
print(*sorted({"IPython", "ipywidgets", "anywidget", "traitlets"} & {*sys.modules}), "none")
"""
    assert run_python(script).split() == ["none"]
