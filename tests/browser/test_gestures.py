"""Gestures that are quick, repeated or held."""

import pytest
from playwright.sync_api import expect

from tests.browser import acts
from tests.browser.acts import area, button, slider, spot

BLOBS = "w = cl.ClusterExplorer(cl.datasets.blobs(90), 3, method='kmeans', tool={!r})\nw"


def test_a_held_key_is_one_change_to_undo_and_ctrl_z_undoes_it(notebook):
    widget, keys = notebook.show(BLOBS.format(None)), notebook.page.keyboard
    for name, key in [("Clusters", "ArrowRight"), ("Cut", "ArrowDown")]:
        slider(widget, name).focus()
        for _ in range(3):
            keys.down(key)
        keys.up(key)
        acts.expect_clusters(widget, 6)
        keys.press("Control+z")
        acts.expect_clusters(widget, 3)
        expect(button(widget, "Undo")).to_be_disabled()


def test_the_tree_stays_still_under_a_drag_of_its_cut(notebook):
    widget = notebook.show(BLOBS.format(None))
    widget.evaluate("(root) => { root.style.width = '720px' }")  # The step bar then takes two lines.
    x, y = spot(widget.locator(".cl-cut-grip"), 0.5, 0.5)
    before = pytest.approx(area(widget, "dendrogram").bounding_box(), abs=0.1)
    acts.drag(notebook.page, (x, y), (x, y - 6), releases=False)
    expect(widget.locator(".cl-caption")).to_contain_text("cut into 3")
    assert area(widget, "dendrogram").bounding_box() == before
    notebook.page.mouse.up()
    notebook.until("w.method == 'tree'")
    acts.expect_clusters(widget, 3)
    assert area(widget, "dendrogram").bounding_box() == before


def test_a_double_click_makes_one_edit_and_a_draft_runs_again_after_undo(notebook):
    widget = notebook.show(BLOBS.format("centers"))
    button(widget, "Add a centre").click()
    for _ in range(2):
        button(widget, "Run from here").dblclick()
        notebook.until("w.n_clusters == 4")
        button(widget, "Undo").click()
        notebook.until("w.n_clusters == 3")
    button(widget, "Split").click()
    widget.get_by_label("Parts").select_option("2")
    button(widget, "Split it").dblclick()
    notebook.until("w.n_clusters_ == 4")
    assert set(notebook.ask("list(w._receipts.values())")) == {None}
