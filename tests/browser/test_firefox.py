import io
from xml.etree import ElementTree

import numpy as np
import pytest
from matplotlib.image import imread

import clusterlab as cl
from tests.browser.firefox import firefox
from tests.browser.jupyter import write_notebook
from tests.browser.three_widgets import CELLS

PANEL = "[...jupyterapp.shell.widgets('main')].find((panel) => panel.content?.widgets)"
SCATTER = "all('[data-panel=scatter] .cl-area')[0]"
LEFT_HALF = [(0.01, 0.01), (0.5, 0.01), (0.5, 0.99), (0.01, 0.99)]
# Two groups that lie apart along the first component, so that one is in each half of the plot.
ROWS = [[x + 100 * side, y + 100 * side] for side in (0, 1) for x in range(5) for y in range(4)]


@pytest.fixture(scope="module")
def shared_tab(tmp_path_factory):
    with firefox(tmp_path_factory.mktemp("firefox")) as tab:
        yield tab


@pytest.fixture
def tab(shared_tab):
    shared_tab.errors.clear()
    yield shared_tab
    assert not shared_tab.errors


def expect_clusters(tab, count, within=".clusterlab"):
    widget = f"all('{within}')[0]"
    tab.until(
        f"{widget}?.querySelectorAll('.cl-center').length === {count}"
        f" && !{widget}.querySelector('[data-stale], [data-busy]')"
    )


def is_inked(tab, panel):
    pixels = "canvas.getContext('2d').getImageData(0, 0, canvas.width, canvas.height).data"
    return tab.until(
        f"all('[data-panel={panel}] canvas').some((canvas) => canvas.width && {pixels}.some(Boolean))"
    )


def test_the_live_widgets(tab, server):
    write_notebook(server.folder / "firefox.ipynb", [CELLS[0]])
    tab.visit(f"{server.url}/lab/workspaces/firefox/tree/firefox.ipynb?token={server.token}")
    tab.until(
        f"window.jupyterapp && {PANEL}?.sessionContext.session?.kernel?.status === 'idle'"
        " && !all('#jupyterlab-splash').length"
    )

    def show(cell):
        tab.ask(f"{PANEL}.model.sharedModel.cells[1].setSource({cell!r})")
        tab.ask(f"jupyterapp.shell.activateById({PANEL}.id)")
        tab.ask("jupyterapp.commands.execute('notebook:run-all-cells')")

    tab.ask("jupyterapp.shell.collapseLeft()")
    show(CELLS[0])
    expect_clusters(tab, 3)
    tab.click("More clusters")
    expect_clusters(tab, 4)
    assert all(is_inked(tab, panel) for panel in ("scatter", "silhouette", "dendrogram"))
    show(CELLS[1])
    expect_clusters(tab, 2, ".cl-lesson")
    tab.click("Next")
    expect_clusters(tab, 5, ".cl-lesson")
    show(CELLS[2])
    tab.until("all('[data-optimum]').length === 2")
    tab.ask(f"{PANEL}.context.save()")
    tab.ask(f"{PANEL}.sessionContext.shutdown()")


@pytest.fixture(scope="module")
def saved_page(tmp_path_factory):
    path = tmp_path_factory.mktemp("saved") / "page.html"
    explorer = cl.ClusterExplorer(ROWS, 2)
    explorer.names = {0: "Près & <loin>"}
    explorer.save_html(path)
    explorer.close()
    return path.as_uri()


def test_a_saved_page_draws_and_takes_a_lasso(tab, saved_page):
    tab.visit(saved_page)
    expect_clusters(tab, 2)
    assert all(is_inked(tab, panel) for panel in ("scatter", "silhouette", "dendrogram"))
    tab.drag(SCATTER, *LEFT_HALF)
    assert tab.until("all('.cl-selected')[0]?.textContent").startswith("20 ")


def test_a_plot_downloads_as_svg_and_png(tab, saved_page):
    tab.visit(saved_page)
    expect_clusters(tab, 2)
    tab.click("Export")
    tab.click("SVG")
    tab.click("PNG")
    drawing = ElementTree.fromstring(tab.downloaded("scatter.svg"))
    assert "Près & <loin>" in "".join(drawing.itertext())
    picture = imread(io.BytesIO(tab.downloaded("scatter.png")))
    assert picture.shape[:2] == pytest.approx(
        [3 * float(drawing.get(side)) for side in ("height", "width")], abs=3
    )
    is_coloured = np.ptp(picture[..., :3], axis=2) > 0.3
    above_the_legend = is_coloured[: len(picture) * 4 // 5]
    assert all(half.any() for half in np.array_split(above_the_legend, 2, axis=1))
