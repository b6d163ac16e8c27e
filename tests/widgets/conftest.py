import pytest
from ipywidgets import Widget

import clusterlab as cl


@pytest.fixture(autouse=True)
def _close_widgets():
    yield
    Widget.close_all()


@pytest.fixture
def penguins():
    return cl.datasets.penguins()
