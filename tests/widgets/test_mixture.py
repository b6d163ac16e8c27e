"""Mixtures in the explorer, against SciPy's densities and scikit-learn's choice by BIC."""

import inspect

import numpy as np
import pytest
from scipy import sparse
from scipy.stats import multivariate_normal
from sklearn.metrics import adjusted_rand_score
from sklearn.mixture import GaussianMixture
from traitlets import TraitError

import clusterlab as cl
from clusterlab._analysis.clusterers import mixture
from clusterlab._analysis.core import certainty
from tests.widgets.requests import array_of, click

RNG = np.random.default_rng(0)
GROUP = np.arange(450) % 3
X = RNG.normal(size=(450, 3)) * [2, 0.8, 1] + np.outer(GROUP, [-1, 4, 0])

pytestmark = pytest.mark.panels(but=["sweep"])


def matrices(step):
    k, d = step.centers.shape
    if step.covariance in ("full", "tied"):
        return np.broadcast_to(step.covariances, (k, d, d))
    return step.covariances.reshape(k, -1, 1) * np.eye(d)


def densities(step, rows):
    parts = zip(step.weights, step.centers, matrices(step), strict=True)
    return np.column_stack([weight * multivariate_normal(*shape).pdf(rows) for weight, *shape in parts])


@pytest.mark.parametrize("covariance", ["full", "tied", "diag", "spherical"])
def test_it_is_the_functions_mixture_and_its_trace_has_the_explorers_numbers(covariance):
    w = cl.ClusterExplorer(X, 4, method="mixture", covariance=covariance)
    assert adjusted_rand_score(w.labels_, cl.mixture(X, 4, covariance=covariance).labels) == 1
    np.testing.assert_array_equal(densities(w.trace_[-1], X).argmax(axis=1), w.labels_)
    np.testing.assert_array_equal(w.predict(X + 1), densities(w.trace_[-1], X + 1).argmax(axis=1))
    found = densities(w.trace_[-1], X)
    np.testing.assert_allclose(w.to_frame()["probability"], found.max(axis=1) / found.sum(axis=1))
    assert w.inertia_ == pytest.approx(np.square(X - w.cluster_centers_[w.labels_]).sum())
    rebuilt = {"X": X}
    exec(w.to_code(), rebuilt)
    np.testing.assert_array_equal(rebuilt["w"].labels_, w.labels_)


def test_an_automatic_count_has_the_lowest_bic():
    bics = [GaussianMixture(k, n_init=3, random_state=0).fit(X).bic(X) for k in range(1, 7)]
    w = cl.ClusterExplorer(X, method="mixture")
    assert w.n_clusters_ == 1 + np.argmin(bics) == 3
    assert adjusted_rand_score(w.labels_, GROUP) > 0.95
    assert "No clear cluster structure" in cl.ClusterExplorer(X[::3], method="mixture").notices_[0]


def test_the_function_and_the_explorer_have_the_same_defaults():
    w, parameters = cl.ClusterExplorer(X, 3, method="mixture"), inspect.signature(cl.mixture).parameters
    for name in "covariance", "n_init", "max_iter", "random_state":
        assert getattr(w, name) == parameters[name].default
    assert adjusted_rand_score(w.labels_, cl.mixture(X, 3).labels) == 1


def test_kmeans_keeps_its_own_defaults_and_start():
    w = cl.ClusterExplorer(X, 3, init=X[:3])
    assert (w.max_iter, w.tol, click(w, method="mixture")) == (300, 1e-4, None)
    np.testing.assert_array_equal(w.labels_, cl.ClusterExplorer(X, 3, method="mixture").labels_)
    w.max_iter = 1
    assert "stopped at max_iter=1" in " ".join(w.notices_)


@pytest.mark.parametrize("form", [np.asarray, sparse.csr_array])
def test_wide_rows_are_refused_in_python_and_a_click_makes_the_shapes_give_way(form):
    w = cl.ClusterExplorer(form(np.random.default_rng(1).normal(size=(30, 40)) + GROUP[:30, None] * 3), 3)
    with pytest.raises(TraitError, match="covariance='diag'"):
        w.method = "mixture"
    assert (click(w, method="mixture"), w.covariance) == (None, "diag")
    assert adjusted_rand_score(w.labels_, GROUP[:30]) == 1


def test_clusters_too_small_for_their_shapes_are_pointed_out():
    w = cl.ClusterExplorer(np.random.default_rng(1).normal(size=(30, 20)), 4, method="mixture")
    assert "too small to estimate a shape in 20 columns" in " ".join(w.notices_)


def test_large_data_is_sampled_and_every_row_is_labelled(monkeypatch):
    monkeypatch.setattr(mixture, "mixture_sample_size", lambda *_: 200)
    w = cl.ClusterExplorer(X, 3, method="mixture")
    assert "fitted to a sample of 200 rows" in " ".join(w.notices_)
    np.testing.assert_array_equal(densities(w.trace_[-1], X).argmax(axis=1), w.labels_)
    w.exact = True
    assert "sample" not in " ".join(w.notices_)


@pytest.mark.parametrize("covariance", ["full", "tied", "diag", "spherical"])
def test_each_step_on_screen_has_its_true_shapes_certainty_and_likelihood(covariance):
    w = cl.ClusterExplorer(X, 4, method="mixture", covariance=covariance, axes=(2, 0)).wait()
    shapes = array_of(w._trace["shapes"]).reshape(-1, 4, 3) * w._projection["axes"][0].factor ** 2
    assert len(shapes) > 3
    for step, shown, shape in zip(w.trace_, w._trace["steps"], shapes, strict=True):
        np.testing.assert_allclose(shape, matrices(step)[:, [2, 2, 0], [2, 0, 0]], atol=1e-5)
        found = densities(step, X)
        assert -shown["cost"] == pytest.approx(np.log(found.sum(axis=1)).mean())
        if step.kind == "assign":
            expected = found.max(axis=1) / found.sum(axis=1)
            np.testing.assert_allclose(array_of(shown["certainty"]) / 255, expected, atol=0.002)


def test_past_its_budget_certainty_comes_for_some_steps_and_always_for_the_last(monkeypatch):
    for budget, expected in ((1, 1), (3 * len(X), 3)):
        monkeypatch.setattr(certainty, "_MOST_VALUES", budget)
        steps = cl.ClusterExplorer(X, 5, method="mixture").wait()._trace["steps"]
        assert steps[-1]["certainty"]
        assert sum(bool(step["certainty"]) for step in steps) == expected


@pytest.mark.parametrize("rows", [X, X[:, 1]], ids=["plane", "strip"])
def test_a_saved_figure_has_an_ellipse_of_two_deviations_for_each_cluster(rows, monkeypatch, tmp_path):
    from matplotlib.figure import Figure

    saved = []
    monkeypatch.setattr(Figure, "savefig", lambda figure, *_, **__: saved.append(figure))
    w = cl.ClusterExplorer(rows, 3, method="mixture", axes=(0, 1) if rows.ndim == 2 else None)
    w.save_figure(tmp_path / "plot.svg")
    axes, last = saved[0].axes[0], w.trace_[-1]
    for line, center, matrix in zip(axes.lines, last.centers, last.covariances, strict=True):
        reach = 2 * np.sqrt(matrix[0, 0])
        ends = line.get_xdata().min(), line.get_xdata().max()
        np.testing.assert_allclose(ends, [center[0] - reach, center[0] + reach], atol=0.01)
    opacities, found = axes.collections[0].get_facecolors()[:, 3], densities(last, rows)
    assert opacities.argmin() == (found.max(axis=1) / found.sum(axis=1)).argmin()
