import pickle
from concurrent.futures import ThreadPoolExecutor
from dataclasses import FrozenInstanceError

import numpy as np
import pytest
from scipy.special import logsumexp, softmax
from scipy.stats import multivariate_normal
from sklearn.datasets import load_iris
from sklearn.metrics import adjusted_rand_score
from sklearn.mixture import GaussianMixture

import clusterlab as cl
from clusterlab._kernels import pool
from clusterlab._kernels.progress import watching
from clusterlab._methods.kmeans import recorder
from clusterlab._methods.mixture import (
    COVARIANCES,
    Components,
    MixtureSettings,
    fit_mixture,
    mixture_sample_size,
    passes,
)

each_covariance = pytest.mark.parametrize("covariance", COVARIANCES)


def clouds(n_rows, n_columns, n_clusters):
    rng = np.random.default_rng(n_columns)
    labels = rng.integers(n_clusters, size=n_rows)
    shapes = np.eye(n_columns) + rng.normal(size=(n_clusters, n_columns, n_columns)) / (2 * n_columns**0.5)
    noise = np.einsum("nij,nj->ni", shapes[labels], rng.normal(size=(n_rows, n_columns)))
    return rng.normal(scale=4 / n_columns**0.5, size=(n_clusters, n_columns))[labels] + noise


def as_matrices(components):
    k, d = components.centers.shape
    if components.covariance in ("full", "tied"):
        return np.broadcast_to(components.covariances, (k, d, d))
    return components.covariances.reshape(k, -1, 1) * np.eye(d)


def log_densities(components, X):
    gaussians = map(multivariate_normal, components.centers, as_matrices(components))
    return np.log(components.weights) + np.column_stack([each.logpdf(X) for each in gaussians])


@each_covariance
@pytest.mark.parametrize("shape", [(127, 1, 3), (1000, 2, 4), (513, 3, 1), (900, 7, 3), (1500, 18, 4)])
def test_the_same_start_takes_scikit_learns_steps(covariance, shape):
    X = clouds(*shape)
    ours = cl.mixture(X, shape[2], covariance=covariance)
    start = ours.trace[0]
    invert = np.linalg.inv if covariance in ("full", "tied") else np.reciprocal
    theirs = GaussianMixture(
        shape[2],
        covariance_type=covariance,
        reg_covar=0,
        init_params="random",
        weights_init=start.weights,
        means_init=start.centers,
        precisions_init=invert(start.covariances),
        random_state=0,
    ).fit(X)
    assert ours.converged
    assert shape[2] == 1 or ours.n_iter == theirs.n_iter_
    assert ours.log_likelihood == pytest.approx(theirs.score(X), rel=1e-11)
    assert ours.bic == pytest.approx(theirs.bic(X), rel=1e-11)
    np.testing.assert_allclose(ours.weights, theirs.weights_, atol=1e-9)
    np.testing.assert_allclose(ours.centers, theirs.means_, atol=1e-9)
    np.testing.assert_allclose(ours.covariances, theirs.covariances_, atol=1e-9)
    np.testing.assert_allclose(ours.probabilities, theirs.predict_proba(X), atol=1e-9)
    np.testing.assert_array_equal(ours.labels, theirs.predict(X))


def test_the_start_is_the_centres_with_their_groups_sizes_and_covariances():
    X = clouds(400, 3, 3)
    np.testing.assert_array_equal(cl.mixture(X, 3).trace[0].centers, cl.kmeans(X, 3).centers)
    start = cl.mixture(X, 3, init=X[:3]).trace[0]
    nearest = ((X[:, None] - X[:3]) ** 2).sum(axis=2).argmin(axis=1)
    np.testing.assert_array_equal(start.centers, X[:3])
    np.testing.assert_allclose(start.weights, np.bincount(nearest) / 400)
    np.testing.assert_allclose(start.covariances, [np.cov(X[nearest == j].T, bias=True) for j in range(3)])


@each_covariance
@pytest.mark.parametrize("budget", [recorder.TRACE_BYTES, 2000, 0])
def test_each_step_has_its_components_cost_and_labels(covariance, budget, monkeypatch):
    monkeypatch.setattr(recorder, "TRACE_BYTES", budget)
    X, seen = clouds(500, 3, 4) if budget else clouds(60, 3, 1), []
    # Enough steps to outgrow the small budget, and with the large one too few to converge by rounding.
    max_iter = 25 if budget == 2000 else 15
    settings = MixtureSettings(covariance, X[: 4 if budget else 1], tol=0, max_iter=max_iter)
    result = fit_mixture(X, len(settings.init), settings, on_step=seen.append)
    assert seen[-1] == list(result.trace)
    assert len(seen[0]) == 1
    assert sum(1 + step.skipped for step in result.trace) == 1 + 2 * result.n_iter
    assert (np.diff([step.cost for step in result.trace]) <= 0).all()
    for number, step in enumerate(result.trace):
        scores = log_densities(step.components, X)
        assert step.cost == pytest.approx(-logsumexp(scores, axis=1).sum(), rel=1e-11)
        if step.kind == "assign":
            np.testing.assert_array_equal(result.trace.labels_at(number), scores.argmax(axis=1))
    if budget == 2000:
        assert any(step.skipped for step in result.trace)
        matrices = {id(step.covariances): step.covariances.nbytes for step in result.trace}
        assert sum(matrices.values()) <= budget + 2 * 5 * len(X)
    elif budget:
        assert [step.kind for step in result.trace] == ["assign", *["update", "assign"] * 15]
        assert not result.converged


@each_covariance
def test_components_survive_pickling_and_judge_new_rows(covariance):
    X = clouds(700, 5, 3)
    result = pickle.loads(pickle.dumps(cl.mixture(X[:500], 3, covariance=covariance)))
    components = pickle.loads(pickle.dumps(result.components))
    scores = log_densities(components, X)
    np.testing.assert_allclose(components.probabilities(X), softmax(scores, axis=1), atol=1e-12)
    np.testing.assert_array_equal(components.labels(X), scores.argmax(axis=1))
    np.testing.assert_allclose(components.projected(X[:2]), X[:2] @ as_matrices(components) @ X[:2].T)
    assert components.probabilities(np.full((1, 5), 1e139)).sum() == pytest.approx(1)
    with pytest.raises(FrozenInstanceError):
        result.bic = 0
    with pytest.raises(ValueError, match="4 columns, but the mixture has 5"):
        components.labels(X[:, :4])
    with pytest.raises(ValueError, match="need weights of shape"):
        Components(result.weights[1:], result.centers, result.covariances, covariance)


def test_a_component_that_is_never_the_likeliest_is_dropped():
    X = np.random.default_rng(0).laplace(size=(2000, 1))
    with pytest.warns(UserWarning, match=r"keeps \d of its 8 components"):
        result = cl.mixture(X, 8, covariance="tied", tol=1e-6, max_iter=300)
    assert set(result.labels) == set(range(len(result.centers)))
    assert result.weights.sum() == pytest.approx(1)
    assert result.n_iter <= 300
    assert (np.diff([step.cost for step in result.trace]) <= 0).all()
    np.testing.assert_array_equal(result.trace.labels_at(-1), result.labels)


def test_restarts_keep_the_likeliest():
    X = np.random.default_rng(0).uniform(size=(300, 4))
    likelihoods = [cl.mixture(X, 6, n_init=count).log_likelihood for count in (1, 2, 4, 8)]
    assert likelihoods == sorted(likelihoods)
    assert likelihoods[0] < likelihoods[-1]


def test_a_sample_is_fitted_and_every_row_labelled():
    X, seen = clouds(5000, 2, 3), []
    result = fit_mixture(X, 3, MixtureSettings(), sample_size=600, on_step=seen.append)
    scores = log_densities(result.components, X)
    assert seen[-1] == list(result.trace)
    assert (result.trace.labels_at(-2) >= 0).sum() == 600
    np.testing.assert_array_equal(result.trace.labels_at(-1), scores.argmax(axis=1))
    np.testing.assert_array_equal(result.labels, scores.argmax(axis=1))
    assert result.log_likelihood == pytest.approx(logsumexp(scores, axis=1).mean())
    assert result.log_likelihood == pytest.approx(cl.mixture(X, 3).log_likelihood, abs=0.05)
    assert result.bic == fit_mixture(X, 3, MixtureSettings(), sample_size=600).bic


def test_the_affordable_sample_follows_the_cost():
    wide = np.broadcast_to(0.0, (10**6, 100))
    assert mixture_sample_size(wide[:300], 3, "full") == 300
    assert 20 * 100 < mixture_sample_size(wide, 20, "full") < mixture_sample_size(wide, 20, "diag") < 10**6


def test_the_species_are_found():
    iris, species = load_iris(return_X_y=True)
    assert adjusted_rand_score(species, cl.mixture(iris, 3).labels) >= 0.9
    birds = cl.datasets.penguins().dropna(subset="body_mass_g")
    sizes = birds[["bill_length_mm", "bill_depth_mm", "flipper_length_mm", "body_mass_g"]]
    assert (
        adjusted_rand_score(birds.species, cl.mixture((sizes - sizes.mean()) / sizes.std(), 3).labels) >= 0.95
    )


@each_covariance
def test_any_number_of_threads_gives_the_same_bits(covariance, monkeypatch):
    corners = np.array([[0, 0], [0, 1], [1, 0], [1, 1]]).repeat(500, axis=0)
    X, outcomes = clouds(20_000, 9, 8), set()
    for threads in (1, 2, 8):
        with ThreadPoolExecutor(threads) as helpers:
            monkeypatch.setattr(pool, "THREADS", threads)
            monkeypatch.setattr(pool, "_helpers", helpers)
            fits = [
                cl.mixture(*problem, covariance=covariance, max_iter=3) for problem in [(X, 8), (corners, 2)]
            ]
            outcomes.add(tuple((each.probabilities.tobytes(), each.bic) for each in fits))
    assert len(outcomes) == 1


def test_adding_moments_up_in_rounds_changes_nothing(monkeypatch):
    X = clouds(20_000, 9, 8)
    expected = cl.mixture(X, 8, init=X[:8], max_iter=2)
    monkeypatch.setattr(passes, "_ROUND_BYTES", 0)
    np.testing.assert_array_equal(
        cl.mixture(X, 8, init=X[:8], max_iter=2).probabilities, expected.probabilities
    )


def test_a_run_reports_progress_and_can_be_cancelled():
    def stop_halfway(fraction):
        if fraction and fraction > 0.5:
            raise InterruptedError

    with watching(stop_halfway), pytest.raises(InterruptedError):
        cl.mixture(clouds(500, 2, 4), 4, tol=0, max_iter=10)
