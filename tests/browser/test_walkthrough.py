"""The lecture in a notebook."""

import pytest
from playwright.sync_api import expect

import clusterlab as cl
from clusterlab._lessons import LESSONS
from tests.browser import acts
from tests.browser.acts import button
from tests.browser.jupyter import WatchedPage
from tests.browser.layout import find_faults, resizer
from tests.browser.tasks import NEED_PYTHON, REMEDIED, TASKS

SCENES = [scene for lesson in LESSONS.values() for scene in lesson.scenes]


@pytest.fixture
def resize(notebook):
    before, set_size = notebook.page.viewport_size, resizer(notebook.page)
    yield set_size
    notebook.page.evaluate("document.fullscreenElement && document.exitFullscreen()")
    set_size(before["width"], before["height"])


def scenes_to_play_live():
    """A saved page does every other task, in test_saved_lesson.py, and is compared with Python there."""
    sorts = {(each.kind, each.settings.get("tool"), "findings" in each.panels): each for each in SCENES[::-1]}
    return [at for at, scene in enumerate(SCENES) if scene.title in NEED_PYTHON or scene in sorts.values()]


def wait_for_scene(notebook, widget, position):
    expect(widget.locator(".cl-stage")).to_have_attribute("data-scene", str(position))
    notebook.do("walk.wait()")
    expect(widget.locator(".cl-scene-title")).to_have_text(SCENES[position].title)
    expect(widget.locator(".cl-stage canvas").first).to_be_visible()
    expect(widget.locator("[data-busy], [data-stale], .cl-error")).to_have_count(0)
    if tool := SCENES[position].settings.get("tool"):
        expect(widget.locator(".cl-tool")).to_have_attribute("data-tool", tool)


def test_each_sort_of_scene_fits_a_projector_and_turns_by_key_after_its_task(notebook, resize):
    widget, faults = notebook.show("walk = cl.Walkthrough()\nwalk"), {}
    button(widget, "Present").click()
    resize(1280, 720)
    for position in scenes_to_play_live():
        scene = SCENES[position]
        notebook.do(f"walk.scene = {position}")
        wait_for_scene(notebook, widget, position)
        faults[scene.title] = find_faults(widget, smallest_type=11)
        expect(widget.locator(".cl-summary .cl-alert")).to_have_count(int(scene.title in REMEDIED))
        TASKS[scene.title](widget)
        notebook.do("walk.wait()")
        expect(widget.locator("[data-busy], .cl-error")).to_have_count(0)
        faults[scene.title, "after its task"] = find_faults(widget)
        notebook.page.keyboard.press("PageDown")
        wait_for_scene(notebook, widget, min(position + 1, len(SCENES) - 1))
    assert not {where: found for where, found in faults.items() if found}
    last = notebook.ask("walk.scene")
    notebook.page.evaluate("document.activeElement.blur()")
    notebook.page.keyboard.press("PageUp")
    notebook.until(f"walk.scene == {last - 1}")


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
