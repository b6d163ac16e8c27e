"""The ways in which a notebook, its kernel and its page get in a widget's way."""

import nbformat
import pytest
from nbconvert.preprocessors import ExecutePreprocessor
from playwright.sync_api import expect

from tests.browser import acts
from tests.browser.acts import PENGUINS, area, button, picture, slider
from tests.browser.jupyter import SOURCE, Notebook

HELD_MID_RUN = """import threading
go_on = threading.Event()
w.observe(lambda change: go_on.wait(), "step")  # The worker announces each new run's last step.
w.n_clusters = 4"""
WAIT_TO_BE_WOKEN = "import os, time\nwhile not os.path.exists('wake'): time.sleep(0.05)"


@pytest.fixture
def own_notebook(browser, server):
    notebook = Notebook(browser, server)
    yield notebook
    notebook.close()


def test_100_rapid_changes_end_on_the_last(notebook):
    widget = notebook.show(PENGUINS)
    slider(widget, "Clusters").evaluate(
        """async (slider) => { for (let change = 0; change < 100; change++) {
            slider.value = change < 99 ? 8 + (change * 7) % 11 : 5;
            slider.dispatchEvent(new Event("input", { bubbles: true }));
            await new Promise((done) => setTimeout(done, 3)) } }"""
    )
    notebook.until("w.n_clusters == 5")
    acts.expect_clusters(widget, 5)
    assert notebook.ask("(w.labels_ == cl.ClusterExplorer(df, 5).labels_).all()")
    notebook.do("for change in range(100): w.n_clusters = 2 + change % 19")
    acts.expect_clusters(widget, 6)


@pytest.mark.parametrize(
    "pause", ["import asyncio\nawait asyncio.sleep(1.5)", "import time\ntime.sleep(1.5)"]
)
def test_a_change_during_a_running_cell_arrives(notebook, pause):
    widget = notebook.show(PENGUINS)
    notebook.run(pause, waits=False)
    notebook.page.wait_for_timeout(300)
    button(widget, "More clusters").click()
    acts.expect_clusters(widget, 4)
    button(widget, "More clusters").click()
    acts.expect_clusters(widget, 5)
    assert notebook.ask("w.n_clusters") == 5


def test_a_reload_mid_run_ends_on_the_result(notebook):
    widget = notebook.show(PENGUINS)
    notebook.do(HELD_MID_RUN)
    notebook.reload()
    expect(widget.locator("[data-busy]")).to_have_count(1)
    notebook.do("go_on.set()")
    acts.expect_clusters(widget, 4)


def test_an_interrupt_stops_the_work_and_leaves_the_widget_usable(notebook):
    widget = notebook.show(PENGUINS)
    notebook.do("w.n_init = 100_000")
    expect(widget.locator("[data-busy]")).to_have_count(1)
    notebook.js("await panel.sessionContext.session.kernel.interrupt()")
    expect(widget.get_by_role("status")).to_contain_text("Stopped")
    notebook.do("w.n_init = 1; w.n_clusters = 5")
    acts.expect_clusters(widget, 5)


def test_after_a_restart_the_widget_says_so_and_stays_browsable(notebook):
    widget = notebook.show(PENGUINS)
    notebook.js("await panel.sessionContext.restartKernel()")
    expect(widget.get_by_role("status")).to_contain_text("The kernel has gone")
    expect(button(widget, "More clusters")).to_be_disabled()
    before = picture(widget, "scatter")
    slider(widget, "Cut").press("ArrowDown")
    assert picture(widget, "scatter") != before


def test_a_kernel_that_was_shut_down_is_missed_also_by_a_view_drawn_later(own_notebook):
    widget = own_notebook.show(PENGUINS)
    own_notebook.js("await panel.sessionContext.shutdown()")
    expect(widget.get_by_role("status")).to_contain_text("The kernel has gone")
    own_notebook.js("await panel.sessionContext.changeKernel({ name: 'python3' })")
    widget.evaluate("(root) => root.dataset.isEarlier = ''")
    own_notebook.js("panel.model.sharedModel.moveCell(1, 0)")
    moved = own_notebook.page.locator(".clusterlab:not([data-is-earlier])")
    expect(moved.get_by_role("status")).to_contain_text("The kernel has gone")
    expect(button(moved, "More clusters")).to_be_disabled()


def test_a_cell_that_is_moved_after_a_restart_knows_that_the_kernel_has_gone(notebook):
    notebook.show(PENGUINS).evaluate("(root) => root.dataset.isEarlier = ''")
    notebook.js("await panel.sessionContext.restartKernel(); panel.model.sharedModel.moveCell(1, 0)")
    moved = notebook.page.locator(".clusterlab:not([data-is-earlier])")
    expect(moved.get_by_role("status")).to_contain_text("The kernel has gone")
    expect(button(moved, "More clusters")).to_be_disabled()


def test_an_executed_notebook_draws_without_its_kernel_and_says_what_needs_python(
    browser, server, monkeypatch
):
    monkeypatch.setenv("PYTHONPATH", str(SOURCE))
    executed = nbformat.read(SOURCE.parent / "notebooks/explore.ipynb", 4)
    executed.cells += [nbformat.v4.new_code_cell(code) for code in ("w.selection = None", "w.n_clusters = 5")]
    ExecutePreprocessor(timeout=300).preprocess(executed, {"metadata": {"path": server.folder}})
    notebook = Notebook(browser, server, saved=executed)

    widget = notebook.page.locator(".clusterlab")
    acts.expect_clusters(widget, 5)
    expect(widget.locator(".cl-legend")).to_contain_text("Gentoo")
    expect(widget.get_by_role("status")).to_contain_text("needs Python")
    button(widget, "More clusters").click(force=True)
    expect(widget.locator(".cl-count strong")).to_have_text("5")
    expect(widget.locator(".cl-card")).to_have_count(5)
    button(widget, "Rows").click()
    expect(widget.locator(".cl-drawer")).to_contain_text("The table of rows comes from Python")
    button(widget, "First step").click()
    expect(widget.locator(".cl-center")).to_have_count(1)
    notebook.close()


def test_of_changes_made_while_a_cell_sleeps_only_the_bad_one_is_refused(notebook):
    widget = notebook.show(PENGUINS)
    button(widget, "More").click()
    notebook.run(WAIT_TO_BE_WOKEN, waits=False)
    widget.get_by_label("Seed", exact=True).fill("-1")
    notebook.page.keyboard.press("Enter")
    expect(widget.get_by_role("status")).to_contain_text("Waiting for the kernel")
    button(widget, "More clusters").click()
    acts.choose_method(widget, "Tree")
    (notebook.folder / "wake").touch()
    notebook.until("(w.random_state, w.n_clusters, w.method) == (0, 4, 'tree')")
    expect(widget.get_by_role("alert")).to_contain_text("Seed was not changed")


def test_two_views_share_settings_and_selection(notebook):
    first, second = notebook.show(PENGUINS), notebook.show("w")
    button(second, "More clusters").click()
    acts.expect_clusters(second, 4)
    acts.lasso_left_half(second)
    count = acts.selected_count(second)
    first.scroll_into_view_if_needed()
    acts.expect_clusters(first, 4)
    expect(first.locator(".cl-selected")).to_contain_text(f"{count} rows")


def test_20_widgets_draw_even_if_made_off_screen(notebook):
    cell = notebook.run("for at in range(20): display(cl.ClusterExplorer([0, 1, at + 3], 2 + at % 2))")
    widgets = cell.locator(".clusterlab")
    expect(widgets).to_have_count(20)
    pictures = set()
    for index in (19, 0, 10):
        widgets.nth(index).scroll_into_view_if_needed()
        acts.expect_clusters(widgets.nth(index), 2 + index % 2)
        pictures.add(picture(widgets.nth(index), "scatter"))
    assert len(pictures) == 3


def test_a_widget_made_while_hidden_draws_when_shown(notebook):
    notebook.run("box = ipywidgets.Box(layout={'display': 'none'})\nbox")
    notebook.do("box.children = [cl.ClusterExplorer(cl.datasets.penguins(), 3).wait()]")
    widget = notebook.page.locator(".clusterlab")
    widget.wait_for(state="attached")
    notebook.do("box.layout.display = 'block'")
    acts.expect_clusters(widget, 3)


def test_keys_and_shift_clicks_do_not_reach_the_notebook(notebook):
    widget = notebook.show(PENGUINS)
    notebook.run("pass")
    count = "return panel.model.cells.length"
    before = notebook.js(count)
    area(widget, "scatter").click(modifiers=["Shift"])
    notebook.page.keyboard.type("ddxab")
    assert notebook.js(count) == before
    expect(notebook.page.locator(".jp-mod-multiSelected")).to_have_count(0)
    expect(widget).to_be_visible()


def test_ctrl_s_in_the_widget_saves_the_notebook(notebook):
    area(notebook.show(PENGUINS), "scatter").focus()
    with notebook.page.expect_request(
        lambda request: request.method == "PUT" and ".ipynb" in request.url, timeout=20_000
    ):
        notebook.page.keyboard.press("Control+s")


@pytest.mark.parametrize("subject", ["the explorer", "the dendrogram plot"])
def test_a_part_fills_the_screen_and_comes_back(notebook, subject):
    widget = notebook.show(PENGUINS)
    plot = widget.locator("[data-panel=dendrogram]")
    before = plot.bounding_box()
    button(widget, f"Fill the screen with {subject}").click()
    expect(button(widget, "Leave the full screen")).to_be_visible()
    assert widget.page.locator(":fullscreen").bounding_box()["width"] == widget.page.viewport_size["width"]
    assert plot.bounding_box()["height"] > before["height"]
    button(widget, "Leave the full screen").click()
    expect(button(widget, f"Fill the screen with {subject}")).to_be_attached()
    assert plot.bounding_box() == before


def test_the_theme_is_followed(notebook):
    widget = notebook.show(PENGUINS)
    light = picture(widget, "scatter")
    notebook.set_theme("Dark")
    expect(widget).to_have_attribute("data-theme", "dark")
    assert picture(widget, "scatter") != light
    notebook.set_theme("Light")
    expect(widget).to_have_attribute("data-theme", "light")


@pytest.mark.parametrize("has_motion", [True, False])
def test_a_new_run_plays_by_itself_unless_motion_is_reduced(notebook, has_motion):
    widget = notebook.show(PENGUINS)
    notebook.set_motion(has_motion)
    widget.evaluate(
        """(root) => new MutationObserver(() => {
            if (root.querySelector("[aria-label=Pause]")) root.dataset.hasPlayed = "";
        }).observe(root, { subtree: true, childList: true, attributeFilter: ["aria-label"] })"""
    )
    notebook.do("w.n_clusters = 6; w.wait()")
    acts.expect_clusters(widget, 6)
    expect(widget.locator(".cl-caption")).to_contain_text("converged")
    assert widget.evaluate("(root) => 'hasPlayed' in root.dataset") == has_motion


def test_a_lasso_on_a_drawn_sample_selects_among_all_rows(notebook):
    widget = notebook.show(
        "X = cl.datasets.blobs(1_100_000, n_clusters=2).data\nw = cl.ClusterExplorer(X, 2).wait()\nw"
    )
    expect(widget.locator("[data-panel=scatter]")).to_contain_text("a sample of 1,000,000 of 1,100,000 rows")
    acts.lasso_left_half(widget)
    notebook.until("len(w.selection)")
    assert notebook.ask("X[w.selection, 0].max() < np.delete(X[:, 0], w.selection).min() + 1e-5")
