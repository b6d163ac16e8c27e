"""Each program that the manual names shows all three widgets, and passes clicks to Python."""

import pytest

from tests.browser.jupyter import WatchedPage, free_port, serving, write_notebook
from tests.browser.three_widgets import CELLS, USES, use_all

MARIMO_APP = """import marimo
app = marimo.App()

with app.setup:
    import clusterlab as cl
"""
MARIMO_CELL = "\n@app.cell\ndef _():\n    {}\n    return\n"


@pytest.fixture
def visit(browser):
    pages = []

    def open_page(url):
        pages.append(WatchedPage(browser, url, height=2600))
        # These hosts ask for fonts and the like from elsewhere, which must not leave the machine.
        pages[-1].context.route(lambda to: not to.startswith("http://127.0.0.1"), lambda route: route.abort())
        pages[-1].page.goto(url)
        return pages[-1].page

    yield open_page
    for page in pages:
        page.close()


def test_jupyterlab(notebook):
    for cell, use in zip(CELLS, USES, strict=True):
        use(notebook.show(cell))


def test_notebook_7(server, visit):
    write_notebook(server.folder / "seven.ipynb", CELLS)
    page = visit(f"{server.url}/notebooks/seven.ipynb?token={server.token}")
    page.wait_for_function(
        "window.jupyterapp?.shell.currentWidget?.sessionContext?.session?.kernel?.status === 'idle'"
    )
    page.evaluate("void jupyterapp.commands.execute('notebook:run-all-cells')")
    use_all(page)
    page.evaluate("jupyterapp.shell.currentWidget.sessionContext.shutdown()")


def test_voila(server, visit):
    write_notebook(server.folder / "served.ipynb", CELLS)
    use_all(visit(f"{server.url}/voila/render/served.ipynb?token={server.token}"))


def test_marimo(tmp_path, visit):
    (tmp_path / "app.py").write_text(MARIMO_APP + "".join(map(MARIMO_CELL.format, CELLS)))
    port = free_port()
    arguments = ["marimo", "run", "app.py", "--headless", "--host=127.0.0.1", f"--port={port}"]
    with serving(arguments, port, tmp_path, MARIMO_SKIP_UPDATE_CHECK="1", XDG_CONFIG_HOME=str(tmp_path)):
        use_all(visit(f"http://127.0.0.1:{port}"))
