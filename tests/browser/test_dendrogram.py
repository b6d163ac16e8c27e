"""The dendrogram's cut, and HDBSCAN's tree in its place."""

from playwright.sync_api import expect

from tests.browser import acts
from tests.browser.acts import PENGUINS, area, button, drag, slider, spot


def test_hdbscan_shows_its_own_tree_and_its_size_slides(notebook):
    widget = notebook.show("w = cl.ClusterExplorer(cl.datasets.rings().data, 2)\nw")
    acts.choose_method(widget, "HDBSCAN")
    expect(widget.locator("[data-panel=dendrogram]")).to_contain_text("Mutual reachability")
    expect(slider(widget, "Cut")).to_have_count(0)
    size = slider(widget, "Smallest cluster")
    expect(size).to_have_attribute("aria-valuetext", "11")
    size.press("Home")
    notebook.until("w.min_cluster_size == 2")
    button(widget, "Auto").click()
    notebook.until("w.min_cluster_size == 'auto'")
    acts.choose_method(widget, "k-means")
    expect(slider(widget, "Cut")).to_have_count(1)


def test_a_click_under_the_idle_cut_selects_the_branch(notebook):
    widget = notebook.show("w = cl.ClusterExplorer([0, 1, 2, 30, 31], 2)\nw")
    across, _ = spot(area(widget, "dendrogram"), 0.2, 0.5)
    notebook.page.mouse.click(across, spot(slider(widget, "Cut"), 0.5, 0.5)[1] + 2)
    notebook.until("w.selection.tolist() == [3, 4]")
    assert notebook.ask("w.method_") == "kmeans"


def test_a_cut_above_the_zoom_is_not_drawn_lower_and_the_slider_shrinks_back(notebook):
    widget = notebook.show(PENGUINS)
    cut = slider(widget, "Cut")
    for _ in range(7):
        button(widget, "Zoom into the tree").click()
    expect(cut.locator("line")).to_have_count(0)
    across, down = spot(cut, 0.5, 0.5)
    drag(notebook.page, (across, down), (across, down - 8))
    notebook.until("w.method == 'tree' and w.n_clusters <= 3")

    notebook.do("w.n_clusters = 200")
    expect(slider(widget, "Clusters")).to_have_attribute("max", "250")
    notebook.do("w.n_clusters = 3")
    expect(slider(widget, "Clusters")).to_have_attribute("max", "20")
