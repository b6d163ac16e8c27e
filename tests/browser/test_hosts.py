"""Other programs that show widgets. Each draws an explorer, and refits it on a click."""

import nbformat
import pytest

from tests.browser import acts
from tests.browser.jupyter import WatchedPage, free_port, serving

CELL = "import clusterlab as cl\nw = cl.ClusterExplorer(cl.datasets.blobs(60), 3)\nw"
LESSON = "import clusterlab\nclusterlab.Walkthrough('kmeans')"
MARIMO_APP = "import marimo\napp = marimo.App()\n" + 2 * "\n@app.cell\ndef _():\n    {}\n    return\n"


def write_notebook(path):
    kernel = {"kernelspec": {"name": "python3", "display_name": "Python 3", "language": "python"}}
    nbformat.write(nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(CELL)], metadata=kernel), path)


def refit(page):
    widget = page.locator(".clusterlab").first
    acts.expect_clusters(widget, 3)
    acts.button(widget, "More clusters").click()
    acts.expect_clusters(widget, 4)


@pytest.fixture
def visit(browser):
    pages = []

    def open_page(url):
        pages.append(WatchedPage(browser, url))
        # These hosts ask for fonts and the like from elsewhere, which must not leave the machine.
        pages[-1].context.route(lambda to: not to.startswith("http://127.0.0.1"), lambda route: route.abort())
        pages[-1].page.goto(url)
        return pages[-1].page

    yield open_page
    for page in pages:
        page.close()


def test_notebook_7(server, visit):
    write_notebook(server.folder / "seven.ipynb")
    page = visit(f"{server.url}/notebooks/seven.ipynb?token={server.token}")
    page.wait_for_function(
        "window.jupyterapp?.shell.currentWidget?.sessionContext?.session?.kernel?.status === 'idle'"
    )
    page.evaluate("void jupyterapp.commands.execute('notebook:run-all-cells')")
    refit(page)
    page.evaluate("jupyterapp.shell.currentWidget.sessionContext.shutdown()")


def test_voila(server, visit):
    write_notebook(server.folder / "served.ipynb")
    refit(visit(f"{server.url}/voila/render/served.ipynb?token={server.token}"))


def test_marimo(tmp_path, visit):
    cells = (code.replace("\n", "\n    ") for code in (CELL, LESSON))
    (tmp_path / "app.py").write_text(MARIMO_APP.format(*cells))
    port = free_port()
    arguments = ["marimo", "run", "app.py", "--headless", "--host=127.0.0.1", f"--port={port}"]
    with serving(arguments, port, tmp_path, MARIMO_SKIP_UPDATE_CHECK="1", XDG_CONFIG_HOME=str(tmp_path)):
        page = visit(f"http://127.0.0.1:{port}")
        refit(page)
        lesson = page.locator(".cl-lesson")
        acts.expect_clusters(lesson, 3)
        acts.button(lesson, "Next").click()
        acts.expect_clusters(lesson, 5)
