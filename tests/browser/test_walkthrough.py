"""The lecture, from first scene to last."""

import pytest
from playwright.sync_api import expect

import clusterlab as cl
from clusterlab._lessons import LESSONS
from tests.browser import acts
from tests.browser.acts import button
from tests.browser.jupyter import WatchedPage
from tests.browser.layout import find_faults
from tests.browser.tasks import TASKS

SCENES = [scene for lesson in LESSONS.values() for scene in lesson.scenes]
SCREENS = [(1920, 1080), (1280, 720)]


@pytest.fixture
def resize(notebook):
    """Sets the screen's size. Playwright's own call cannot, once the page fills the screen."""
    page = notebook.page
    before, devtools = page.viewport_size, notebook.context.new_cdp_session(page)

    def set_size(width, height):
        metrics = {"width": width, "height": height, "deviceScaleFactor": 1, "mobile": False}
        devtools.send("Emulation.setDeviceMetricsOverride", metrics)
        page.wait_for_function("([w, h]) => innerWidth === w && innerHeight === h", arg=[width, height])

    yield set_size
    page.evaluate("document.fullscreenElement && document.exitFullscreen()")
    set_size(before["width"], before["height"])


def wait_for_scene(notebook, widget, position):
    expect(widget.locator(".cl-stage")).to_have_attribute("data-scene", str(position))
    notebook.do("walk.wait()")
    expect(widget.locator(".cl-scene-title")).to_have_text(SCENES[position].title)
    expect(widget.locator(".cl-stage canvas").first).to_be_visible()
    expect(widget.locator("[data-busy], [data-stale], .cl-error")).to_have_count(0)
    if tool := SCENES[position].settings.get("tool"):
        expect(widget.locator(".cl-tool")).to_have_attribute("data-tool", tool)


def test_every_scene_fits_a_projector_and_turns_by_key_after_its_task(notebook, resize):
    widget, faults = notebook.show("walk = cl.Walkthrough()\nwalk"), {}
    button(widget, "Present").click()
    for position, scene in enumerate(SCENES):
        wait_for_scene(notebook, widget, position)
        # Each scene starts on the screen where the last one ended, which saves half of the resizing.
        for screen in SCREENS[:: -1 if position % 2 else 1]:
            resize(*screen)
            faults[scene.title, screen] = find_faults(widget, smallest_type=11 * screen[1] / 720)
        expect(widget.locator(".cl-summary .cl-alert")).to_have_count(scene.panels.count("findings"))
        TASKS[scene.title](widget)
        notebook.do("walk.wait()")
        expect(widget.locator("[data-busy], .cl-error")).to_have_count(0)
        faults[scene.title, "after its task"] = find_faults(widget)
        notebook.page.keyboard.press("PageDown")
    assert not {where: found for where, found in faults.items() if found}
    notebook.page.evaluate("document.activeElement.blur()")
    notebook.page.keyboard.press("PageUp")
    notebook.until(f"walk.scene == {len(SCENES) - 2}")


def test_in_the_notebook_a_scene_fits_the_window_in_large_type(notebook, resize):
    resize(1280, 720)
    widget = notebook.show("walk = cl.Walkthrough('seeding', large_type=True)\nwalk")
    expect(widget.locator("[data-panel=restarts]")).to_contain_text("reach the best")
    assert 560 < widget.bounding_box()["height"] < 599  # JupyterLab's view of the notebook.
    assert find_faults(widget, smallest_type=11) == []
    acts.slider(widget, "Power a").press("PageDown")
    notebook.until("walk.scene == 1")


def test_the_pointer_is_true_in_a_magnified_scene(notebook):
    scene = {"data": [[0, 0], [0, 1], [10, 0], [10, 1]], "settings": {"n_clusters": 2, "tool": "centers"}}
    widget = notebook.show(f"walk = cl.Walkthrough([{scene}], large_type=True)\nwalk")
    goal = acts.spot(acts.area(widget, "scatter"), 0.7, 0.8)
    acts.drag(notebook.page, acts.spot(button(widget, "Centre 1"), 0.5, 0.5), goal)
    assert acts.spot(button(widget, "Centre 1"), 0.5, 0.5) == pytest.approx(goal, abs=1.5)
    button(widget, "Run from here").evaluate("(button) => { button.click(); button.click() }")
    notebook.until("not isinstance(walk.widget.init, str)")
    acts.expect_clusters(widget, 2)
    assert set(notebook.ask("list(walk.widget._receipts.values())")) == {None}
    assert notebook.ask("len(walk.widget._session._history)") == 1


def test_reset_and_large_type(notebook):
    widget = notebook.show("walk = cl.Walkthrough('choosing-k')\nwalk")
    button(widget, "Use 6 clusters").click()
    acts.expect_clusters(widget, 6)
    button(widget, "Reset").click()
    acts.expect_clusters(widget, 4)
    button(widget, "Large type").click()
    expect(widget.locator(".cl-lesson")).to_have_css("scale", "1.25")
    notebook.until("walk.large_type")
    acts.expect_clusters(notebook.show("walk.widget"), 4)


def test_a_teachers_own_lesson_plays_offline(notebook, browser, tmp_path):
    caption, path = "</script><b>Halves</b>", tmp_path / "lesson.html"
    notebook.do(
        f"""cl.Walkthrough([
        {{"title": "One", "caption": {caption!r}, "data": [0, 1, 9, 10], "settings": {{"n_clusters": 2}}}},
        {{"title": "Two", "kind": "lab", "data": "uniform", "settings": {{"n_clusters": 3, "n_paths": 2}}}},
        {{"title": "Three", "caption": "Words alone"}},
        {{"title": "Four", "data": [[0, 0], [1, 1], [5, 4]],
          "settings": {{"n_clusters": 2, "tool": "paint"}}}},
        ]).save_html({str(path)!r})"""
    )
    saved = WatchedPage(browser, path.as_uri(), offline=True, width=1280, height=720)
    saved.page.goto(path.as_uri())
    widget = saved.page.locator(".clusterlab").first
    expect(widget.locator(".cl-script")).to_contain_text(caption)
    acts.expect_clusters(widget, 2)
    button(widget, "First step").click()
    expect(widget.locator(".cl-center")).to_have_count(1)
    button(widget, "Next").click()
    expect(widget.locator("[data-optimum]")).to_have_count(3)

    button(widget, "Present").click()
    saved.page.keyboard.press("PageDown")
    expect(widget.locator(".cl-script")).to_have_text("Words alone")
    expect(widget.locator("canvas")).to_have_count(0)
    saved.page.keyboard.press("PageDown")
    expect(widget.locator(".cl-tool")).to_contain_text("Painting needs Python")
    expect(widget.locator(".cl-saved-note")).to_contain_text("has no Python")
    expect(widget.locator(".cl-alert")).to_have_count(0)
    acts.expect_clusters(widget, 2)
    assert find_faults(widget, smallest_type=11) == []
    before, scatter = acts.picture(widget, "scatter"), acts.area(widget, "scatter")
    acts.drag(saved.page, acts.spot(scatter, 0.3, 0.3), acts.spot(scatter, 0.4, 0.3), releases=False)
    assert acts.picture(widget, "scatter") == before
    assert not saved.errors + saved.outside_requests
    saved.close()


def test_the_saved_survey_opens_and_space_does_not_end_its_presentation(browser, tmp_path):
    path = tmp_path / "survey.html"
    cl.Walkthrough([{"kind": "survey"}]).save_html(path)
    saved = WatchedPage(browser, path.as_uri(), offline=True, width=1280, height=720)
    saved.page.goto(path.as_uri())
    widget = saved.page.locator(".clusterlab").first
    expect(widget.locator(".cl-survey tbody tr")).to_have_count(8)
    button(widget, "Present").click()
    expect(widget.locator(".cl-lesson")).to_be_focused()
    saved.page.keyboard.press("Space")
    expect(button(widget, "Leave")).to_be_visible()
    assert not saved.errors + saved.outside_requests
    saved.close()
