"""What each host is asked to do: draw every widget, and get an answer from Python to a click in it."""

from playwright.sync_api import expect

from tests.browser import acts

ROWS = [[x, x % 3] for x in range(20)]
SCENES = [{"data": ROWS, "settings": {"n_clusters": k}, "panels": ["toolbar", "scatter"]} for k in (2, 5)]
CELLS = [
    "cl.ClusterExplorer(cl.datasets.blobs(60), 3)",
    f"cl.Walkthrough({SCENES})",
    "cl.ConsistencyLab('uniform', 2, sizes=[10, 30], n_paths=2)",
]


def use_explorer(widget):
    acts.expect_clusters(widget, 3)
    acts.button(widget, "More clusters").click()
    acts.expect_clusters(widget, 4)


def use_walkthrough(widget):
    acts.expect_clusters(widget, 2)
    acts.button(widget, "Next").click()
    acts.expect_clusters(widget, 5)
    # The scene's widget was made on a click, and must be as live as one that a cell made.
    acts.button(widget, "More clusters").click()
    acts.expect_clusters(widget, 6)


def use_lab(widget):
    expect(widget.locator("[data-optimum]")).to_have_count(2)
    widget.get_by_label("Clusters", exact=True).select_option("3")
    expect(widget.locator("[data-optimum]")).to_have_count(3)


USES = [use_explorer, use_walkthrough, use_lab]


def use_all(page):
    """On a page that shows ``CELLS``."""
    for position, use in enumerate(USES):
        widget = page.locator(".clusterlab:not(.cl-stage *)").nth(position)
        widget.evaluate("(root) => root.scrollIntoView()")
        use(widget)
