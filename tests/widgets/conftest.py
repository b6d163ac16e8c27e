import pytest

import clusterlab as cl


@pytest.fixture
def penguins():
    return cl.datasets.penguins()
