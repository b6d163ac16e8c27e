import pytest

from clusterlab._methods.trees import build, searched


@pytest.fixture(params=["stored", "searched", "searched to the end"])
def route(request, monkeypatch):
    """Send small inputs down each of the routes that size and shape choose between."""
    monkeypatch.setattr(build, "suits_search", lambda *_: request.param != "stored")
    if request.param == "searched to the end":
        monkeypatch.setattr(searched, "_WORK_PER_STORED_DISTANCE", float("inf"))
