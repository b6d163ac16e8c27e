import pytest

import clusterlab as cl


@pytest.fixture
def penguins():
    return cl.datasets.penguins()


@pytest.fixture
def shallow_searches(monkeypatch):
    """These two make the searches thorough on tiny tables, at ten times the cost and by the same code."""
    monkeypatch.setattr("clusterlab._methods.kmeans.refine._MOST_GUESSES", 1)
    monkeypatch.setattr("clusterlab._methods.sweep.survey._RESAMPLES", 1)
