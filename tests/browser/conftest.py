import pytest

from tests.browser.jupyter import Notebook, chromium, jupyter_server


@pytest.fixture(scope="session")
def browser():
    with chromium() as browser:
        yield browser


@pytest.fixture(scope="session")
def server():
    with jupyter_server() as server:
        yield server


@pytest.fixture(scope="session")
def shared_notebook(browser, server):
    notebook = Notebook(browser, server)
    yield notebook
    notebook.close()


@pytest.fixture
def notebook(shared_notebook):
    """An empty notebook. A test that logs an error, or makes a request beyond the server, fails."""
    yield shared_notebook
    problems = shared_notebook.errors + shared_notebook.outside_requests
    shared_notebook.clear()
    shared_notebook.set_motion(False)
    shared_notebook.errors.clear()
    shared_notebook.outside_requests.clear()
    assert not problems
