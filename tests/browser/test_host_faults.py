"""What browsers and hosts do to a widget, with stand-ins for the hosts that cannot run here."""

import pytest
from playwright.sync_api import expect

import clusterlab as cl
from tests.browser import acts
from tests.browser.acts import button
from tests.browser.jupyter import WatchedPage
from tests.browser.three_widgets import CELLS, SCENES, use_explorer, use_walkthrough

STALL_AT_NEXT_SCRIPT = """() => { const create = URL.createObjectURL;
    URL.createObjectURL = (blob) => {
        URL.createObjectURL = create;
        const stall = `for (const end = Date.now() + 3000; Date.now() < end; );
            await new Promise((done) => setTimeout(done, 50));`;
        return create(new Blob([stall, blob], blob)) } }"""

ENDLESS_FIT = """import threading
go_on = threading.Event()
class Endless:
    def fit_predict(self, rows):
        go_on.wait()
        return [0] * len(rows)
cl.ClusterExplorer([0, 1, 5, 6], method=Endless())"""

VS_CODE_IN_THE_DARK = """Object.defineProperty(document, "fullscreenEnabled", { value: false });
    Element.prototype.requestFullscreen = () => Promise.reject(new TypeError("Disallowed"));
    document.addEventListener("readystatechange", () => {
        document.body.dataset.vscodeThemeKind = "vscode-dark";
        document.body.style.setProperty("--jp-layout-color0", "white") })"""


@pytest.fixture(scope="module")
def saved_lesson(tmp_path_factory):
    path = tmp_path_factory.mktemp("lesson") / "lesson.html"
    walk = cl.Walkthrough(SCENES)
    walk.save_html(path)
    walk.close()
    return path.as_uri()


def test_a_widget_draws_and_answers_after_the_browser_stalls_while_it_loads(notebook):
    notebook.page.evaluate(STALL_AT_NEXT_SCRIPT)
    use_explorer(notebook.show(CELLS[0]))


def test_so_does_a_scene(notebook):
    widget = notebook.show(CELLS[1])
    acts.expect_clusters(widget, 2)
    notebook.page.evaluate(STALL_AT_NEXT_SCRIPT)
    use_walkthrough(widget)


def test_stop_is_answered_while_the_first_fit_goes_on(notebook):
    widget = notebook.run(ENDLESS_FIT).locator(".clusterlab")
    button(widget, "Stop").click()
    expect(widget.get_by_role("status")).to_contain_text("Stopped")
    notebook.do("go_on.set()")


def test_results_that_come_as_text_draw_and_answer(notebook):
    notebook.do("__vsc_ipynb_file__ = 'a.ipynb'")
    try:
        widget = notebook.show(f"w = {CELLS[0]}\nw")
    finally:
        notebook.do("del __vsc_ipynb_file__")
    use_explorer(widget)
    assert notebook.ask("type(w.get_state()['_trace']['bytes']).__name__") == "str"


@pytest.mark.parametrize("host", ["", VS_CODE_IN_THE_DARK], ids=["a browser", "VS Code"])
def test_a_lesson_stays_presented_after_a_plot_fills_the_screen(browser, saved_lesson, host):
    saved = WatchedPage(browser, saved_lesson, offline=True, width=1280, height=720)
    page, whole = saved.page, {"x": 0, "y": 0, "width": 1280, "height": 720}
    page.add_init_script(host)
    page.goto(saved_lesson)
    widget = page.locator(".clusterlab").first
    acts.expect_clusters(widget, 2)
    expect(widget).to_have_attribute("data-theme", "light")  # That of the paper, whatever the host's.
    page.keyboard.press("PageDown")  # With no click before it.
    acts.expect_clusters(widget, 5)

    button(widget, "Present").click()
    button(widget, "Fill the screen with the scatter plot").click()
    expect(button(widget, "Leave the full screen")).to_be_visible()
    assert widget.locator("[data-panel=scatter]").bounding_box() == whole
    page.keyboard.press("PageUp")
    acts.expect_clusters(widget, 2)
    expect(button(widget, "Leave")).to_be_visible()
    assert widget.bounding_box() == whole
    page.keyboard.press("Escape") if host else button(widget, "Leave").click()
    expect(button(widget, "Present")).to_be_visible()
    assert widget.bounding_box()["width"] < 1280
    assert not saved.errors
    saved.close()
