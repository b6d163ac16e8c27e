"""The whole lecture as a file, with no Python and no network."""

import math
import re

import numpy as np
import pytest
from playwright.sync_api import expect

import clusterlab as cl
from clusterlab._lessons import LESSONS
from tests.browser import acts
from tests.browser.acts import button
from tests.browser.jupyter import WatchedPage
from tests.browser.layout import find_faults, resizer
from tests.browser.tasks import NEED_PYTHON, REMEDIED, TASKS
from tests.widgets.requests import click, send

SCENES = [scene for lesson in LESSONS.values() for scene in lesson.scenes]
SCREENS = [(1280, 720), (1920, 1080)]
_SINGLE = {"method": "tree", "linkage": "single"}
CLICKS = {
    "The elbow": {"n_clusters": 5},
    "More than one answer": {"n_clusters": 4},
    "No clusters at all": {"n_clusters": 6},
    "Too many clusters": {"n_clusters": 5},
    "Unequal sizes": _SINGLE,
    "Unequal densities": {"n_clusters": 5},
    "Shapes that are not round": _SINGLE,
    "Outliers": {"loss": "truncated", "cap": 3},
    "k-means++": {"init_power": math.inf},
    "Farthest first meets outliers": {"init_power": 20},
    "Cutting the tree": {"n_clusters": 5},
    "Single linkage ignores size": {"method": "kmeans"},
    "Complete linkage evens out widths": {"linkage": "average"},
    "Ten columns in one picture": {"axes": ["PC3", "PC4"]},
    "More data, the same centres": {"distribution": "uniform"},
    "Without a finite cost": {"random_state": 1},
    "A loss that forgives": {"cap": 2},
    "The largest numbers decide": {"n_clusters": 4},
    "One scale for all columns": {"n_clusters": 4},
    "Each cluster has its own size": {"method": "kmeans"},
    "Unequal densities, again": {"n_init": 1},
    "Still only ellipses": {"n_clusters": 8},
    "Some rows are noise": {"method": "kmeans"},
    "Any shape": _SINGLE,
    "How small is a cluster?": {"min_cluster_size": 28},
    "No valley, no border": {"method": "mixture"},
    "What PCA hides": {"map": "neighbors"},
    "Sizes and gaps mean little": {"map": "pca"},
    "Clumps that are not there": {"map": "pca"},
    "Rows as a graph": {"n_clusters": 4},
    "Links follow any shape": {"method": "kmeans"},
    "Communities within communities": {"n_clusters": 5},
    "Communities in noise": {"n_clusters": 8},
    "Slices of noise": {"n_clusters": 5},
    "A valley all around": {"n_clusters": 5},
    "Would other rows agree?": {"n_clusters": 6},
    "How far do the centres move?": {"n_clusters": 5},
    "Even slices settle": {"distribution": "mixture-of-3"},
}
"""What each task that changes a setting comes to. The others need no fit, or press a finding's button."""


@pytest.fixture
def open_saved(browser, tmp_path):
    pages = []

    def open_(walk):
        walk.save_html(path := tmp_path / "lesson.html")
        assert path.stat().st_size < 15_000_000
        size = {"width": 1280, "height": 720}
        pages.append(WatchedPage(browser, path.as_uri(), offline=True, reduced_motion="reduce", **size))
        pages[-1].page.goto(path.as_uri())
        return pages[-1].page.locator(".clusterlab").first

    yield open_
    for saved in pages:
        saved.close()
        assert not saved.errors + saved.outside_requests


def expect_same(widget, live):
    if isinstance(live, cl.ConsistencyLab):
        expect(widget.locator(".cl-finding")).to_have_text(live.verdict_)
        return
    if button(widget, "Last step").count():
        button(widget, "Last step").click(force=True)
    sizes = np.bincount(live.labels_ + 1)
    shown = [f"({size})" for size in (*sizes[1:], sizes[0]) if size]
    expect(widget.locator(".cl-legend button .cl-note")).to_have_text(shown)
    if live._trust:
        expect(widget.locator(".cl-trust").first).to_contain_text(live._trust["summary"])
    drawn = (live._slow_map or {}).get("projection", live._projection)
    expect(widget.locator("[data-panel=scatter] .cl-title")).to_have_text(drawn["title"])
    expect(widget.locator("[data-panel=scatter]")).to_contain_text(drawn["axes"][0].label)


def test_every_scene_fits_a_projector_and_its_task_gives_what_python_gives(open_saved):
    walk, faults = cl.Walkthrough(background=False), {}
    widget = open_saved(walk)
    button(widget, "Present").click()
    resize = resizer(widget.page)
    for position, scene in enumerate(SCENES):
        expect(widget.locator(".cl-scene-title")).to_have_text(scene.title)
        expect(widget.locator(".cl-stage canvas").first).to_be_visible()
        # Each scene starts on the screen where the last one ended, which saves half of the resizing.
        for screen in SCREENS[:: -1 if position % 2 else 1]:
            resize(*screen)
            faults[scene.title, screen] = find_faults(widget, smallest_type=11 * screen[1] / 720)
        expect(widget.locator(".cl-summary .cl-alert")).to_have_count(int(scene.title in REMEDIED))
        assert ("needs Python" in widget.locator(".cl-script").inner_text()) == (scene.title in NEED_PYTHON)
        if scene.title not in NEED_PYTHON:
            TASKS[scene.title](widget)  # Playwright would wait in vain for a control that is off.
        if scene.title in CLICKS or scene.title in REMEDIED:
            walk.scene = position
            for name, value in CLICKS.get(scene.title, {}).items():
                assert click(walk.widget, **{name: value}) is None
            if scene.title in REMEDIED:
                assert send(walk.widget, "remedy", text=walk.widget._findings[0]["text"]) is None
            expect_same(widget, walk.widget)
        expect(widget.locator(".cl-error, [data-stale]")).to_have_count(0)
        faults[scene.title, "after its task"] = find_faults(widget)
        widget.page.keyboard.press("PageDown")
    walk.close()
    assert not {where: found for where, found in faults.items() if found}


def test_a_teachers_scene_answers_within_its_reach_and_says_where_that_ends(open_saved):
    table = cl.datasets.penguins()
    scene = {
        "data": table,
        "settings": {"method": "kmeans", "n_clusters": 3},
        "panels": ["toolbar", "scatter", "silhouette", "compare", "clusters"],
        "reach": {"n_clusters": [2, 3, 4], "n_init": [5]},
    }
    widget = open_saved(walk := cl.Walkthrough([scene], background=False))
    cell = widget.locator(".cl-cross [data-matched] button").first
    before = acts.picture(widget, "scatter")
    for _ in range(2):
        cell.click()
        assert acts.picture(widget, "scatter") != before
        widget.page.keyboard.press("Escape")
        assert acts.picture(widget, "scatter") == before
    widget.get_by_label("Name of cluster 0").fill("<b>First</b>")
    widget.page.keyboard.press("Enter")
    expect(widget.locator(".cl-legend")).to_contain_text("<b>First</b>")

    button(widget, "More clusters").click()
    acts.expect_clusters(widget, 4)
    expect(button(widget, "More clusters")).to_be_disabled()
    expect(widget.get_by_label("Method", exact=True)).to_be_disabled()
    button(widget, "More").click()
    widget.get_by_label("Restarts").fill("3")
    widget.page.keyboard.press("Enter")
    expect(widget.get_by_role("alert")).to_contain_text("only one of 1, 5")
    button(widget, "Undo").click()
    acts.expect_clusters(widget, 3)
    expect(widget.locator(".cl-legend")).to_contain_text("<b>First</b>")
    expect(button(widget, "Undo")).to_be_disabled()
    expect(widget.locator(".cl-saved-note")).to_contain_text(re.compile("each row's group under"))
    walk.close()
