"""The hands-on tools and the lab, worked as a student would."""

import re

import numpy as np
from playwright.sync_api import expect

from tests.browser import acts
from tests.browser.acts import area, button, drag, picture, slider, spot

SIX = "[[0, 0], [0, 1], [10, 0], [10, 1], [20, 0], [20, 1]]"


def test_a_dragged_centre_leads_out_of_a_local_optimum(notebook):
    widget = notebook.show(f"w = cl.ClusterExplorer({SIX}, init=[[0, 0], [0, 1], [15, 0]], refine=False)\nw")
    assert notebook.ask("w.inertia_") == 101
    button(widget, "More").click()
    button(widget, "Place centres").click()
    drag(notebook.page, spot(button(widget, "Centre 1"), 0.5, 0.5), spot(area(widget, "scatter"), 0.5, 0.4))
    button(widget, "Run from here").click()
    notebook.until("w.inertia_ == 1.5")
    assert abs(notebook.ask("w.init[1, 0]") - 10) < 0.3

    acts.expect_clusters(widget, 3)
    button(widget, "Centre 0").press("Delete")
    button(widget, "Run from here").click()
    notebook.until("w.n_clusters_ == 2")


def test_points_are_painted_moved_erased_and_undone(notebook):
    widget = notebook.show(f"w = cl.ClusterExplorer({SIX}, 3, tool='paint', columns=['x', 'y'])\nw")
    scatter, points = area(widget, "scatter"), "w.to_frame()[['x', 'y']].to_numpy()"
    button(widget, "Paint").wait_for()
    drag(notebook.page, spot(scatter, 0.5, 0.15), spot(scatter, 0.6, 0.15))
    notebook.until("len(w.labels_) > 6")
    painted = np.array(notebook.ask(points))
    assert (abs(painted[6:] - [11, 5.7]) < [4, 2]).all()

    button(widget, "Move").click()
    drag(notebook.page, spot(scatter, 0.5, 0.5), spot(scatter, 0.5, 0.8))
    notebook.until(f"{points}[2, 1] < -2")
    assert (np.array(notebook.ask(points)) != painted).any(axis=1).nonzero()[0].tolist() == [2, 3]
    button(widget, "Erase").click()
    notebook.page.mouse.click(*spot(scatter, 0.5, 0.8))
    notebook.until(f"len(w.labels_) == {len(painted) - 2}")
    for _ in range(3):
        button(widget, "Undo").click()
    notebook.until(f"{points}.tolist() == {SIX}")


def test_the_pca_line_turns_and_snaps_to_the_first_component(notebook):
    widget = notebook.show(
        "cl.ClusterExplorer(np.array([[3, 4], [-3, -4], [-0.8, 0.6], [0.8, -0.6]]) + 5, 1, tool='pca')"
    )
    row = widget.locator(".cl-tool")
    button(widget, "Centre").click()
    expect(row).to_contain_text("keeps 37%")
    drag(notebook.page, spot(area(widget, "scatter"), 0.8, 0.5), spot(area(widget, "scatter"), 0.5, 0.1))
    expect(slider(widget, "Angle")).to_have_value("90")
    expect(row).to_contain_text("keeps 63%")
    button(widget, "Snap to PC1").click()
    expect(slider(widget, "Angle")).to_have_value("53")
    expect(row).to_contain_text("keeps 96%")
    before = picture(widget, "scatter")
    button(widget, "Project").click()
    expect(button(widget, "Project")).to_have_attribute("aria-pressed", "true")
    assert picture(widget, "scatter") != before


def test_a_silhouette_and_a_merge_show_their_numbers(notebook):
    widget = notebook.show("w = cl.ClusterExplorer([0, 2, 10], 2, tool='silhouette', linkage='single')\nw")
    expect(widget.locator(".cl-tool")).to_contain_text("alone in its cluster")
    for key in ("PageDown", "Enter"):
        area(widget, "scatter").press(key)
    expect(widget.locator(".cl-tool")).to_contain_text(re.compile(r"\(10 . 2\) / 10 = 0\.80"))
    notebook.do("w.tool = 'merges'")
    expect(widget.locator(".cl-caption")).to_contain_text("at height 8")
    button(widget, "First step").click()
    expect(widget.locator(".cl-caption")).to_contain_text("1 and 1 row, at height 2")


def test_the_picker_and_the_seeding_slider(notebook):
    widget = notebook.show("w = cl.ClusterExplorer(tool='seeding', init_trials=1)\nw")
    widget.get_by_label("Data", exact=True).select_option("moons")
    notebook.until("len(w.labels_) == 400 and w.n_clusters == 2")
    slider(widget, "Power a").press("Home")
    expect(widget.locator(".cl-tool")).to_contain_text("at most 0.25%")
    slider(widget, "Power a").press("End")
    notebook.until("w.init_power == np.inf")
    expect(widget.locator("[data-panel=restarts]")).to_contain_text("farthest-first")


def test_the_lab_plays_and_shows_no_optimum_where_there_is_none(notebook):
    widget = notebook.show("lab = cl.ConsistencyLab(n_paths=3).wait()\nlab")
    expect(widget.locator("[data-optimum]")).to_have_count(2)
    expect(widget.locator("[data-panel=cost]")).to_contain_text("population: 0.3634")
    settled = acts.center_places(widget)
    button(widget, "First step").click()
    expect(widget.locator(".cl-caption")).to_contain_text("n = 10:")
    assert acts.center_places(widget) != settled
    widget.get_by_label("Speed").select_option("4")
    button(widget, "Play").click()
    expect(widget.locator(".cl-caption")).to_contain_text("n = 10,000:")
    expect(button(widget, "Pause")).to_have_count(0)
    assert acts.center_places(widget) == settled

    button(widget, "Finite cost").click()
    expect(widget.locator(".cl-finding")).to_contain_text("finite mean loss")
    expect(widget.locator("[data-optimum]")).to_have_count(0)
    widget.get_by_label("Loss").select_option("truncated")
    expect(widget.locator("[data-optimum]")).to_have_count(2)
    assert notebook.ask("[lab.distribution, lab.loss]") == ["cauchy", "truncated"]
