"""The lecture, from first scene to last."""

from playwright.sync_api import expect

from clusterlab._lessons import LESSONS
from tests.browser import acts
from tests.browser.acts import button
from tests.browser.jupyter import WatchedPage


def expect_scene(widget, scene):
    expect(widget.locator(".cl-scene-title")).to_have_text(scene.title)
    expect(widget.locator(".cl-stage canvas").first).to_be_visible()
    expect(widget.locator("[data-busy], .cl-error")).to_have_count(0)


def test_every_scene_shows_without_an_error(notebook):
    widget = notebook.show("walk = cl.Walkthrough()\nwalk")
    button(widget, "Next").focus()
    for position, scene in enumerate(scene for lesson in LESSONS.values() for scene in lesson.scenes):
        notebook.until(f"walk.scene == {position}")
        notebook.do("walk.wait()")
        expect_scene(widget, scene)
        if scene.settings.get("tool"):
            expect(widget.locator(".cl-tool")).to_have_attribute("data-tool", scene.settings["tool"])
        notebook.page.keyboard.press("ArrowRight")
    expect(button(widget, "Next")).to_be_disabled()


def test_reset_and_large_type(notebook):
    widget = notebook.show("walk = cl.Walkthrough('choosing-k')\nwalk")
    button(widget, "Use 6 clusters").click()
    acts.expect_clusters(widget, 6)
    button(widget, "Reset").click()
    acts.expect_clusters(widget, 4)
    button(widget, "Large type").click()
    expect(widget.locator(".cl-script")).to_have_css("font-size", "21px")
    notebook.until("walk.large_type")


def test_a_teachers_own_lesson_plays_offline(notebook, browser, tmp_path):
    caption, path = "</script><b>Halves</b>", tmp_path / "lesson.html"
    notebook.do(
        f"""cl.Walkthrough([
        {{"title": "One", "caption": {caption!r}, "data": [0, 1, 9, 10], "settings": {{"n_clusters": 2}}}},
        {{"title": "Two", "kind": "lab", "data": "uniform", "settings": {{"n_clusters": 3, "n_paths": 2}}}},
        ]).save_html({str(path)!r})"""
    )
    saved = WatchedPage(browser, path.as_uri(), offline=True)
    saved.page.goto(path.as_uri())
    widget = saved.page.locator(".clusterlab").first
    expect(widget.locator(".cl-script")).to_contain_text(caption)
    acts.expect_clusters(widget, 2)
    button(widget, "First step").click()
    expect(widget.locator(".cl-center")).to_have_count(1)
    button(widget, "Next").click()
    expect(widget.locator("[data-optimum]")).to_have_count(3)
    assert not saved.errors + saved.outside_requests
    saved.close()
