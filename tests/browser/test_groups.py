"""Groups, names on the map, a contrast and the report, by clicks."""

from itertools import combinations

from playwright.sync_api import expect

from tests.browser import acts
from tests.browser.acts import button, slider


def test_clicks_give_named_groups_on_the_map_and_a_report(notebook):
    widget = notebook.show("w = cl.ClusterExplorer(cl.datasets.penguins(), 6, method='tree')\nw")
    widget.get_by_label("Groups", exact=True).select_option("2")
    slider(widget, "Grouping").press("ArrowDown")
    expect(widget.locator(".cl-fold")).to_have_count(3)
    button(widget, "Accept all names").click()
    labels = widget.locator(".cl-map-names text")
    expect(labels).to_have_count(3)
    for one, other in combinations([label.bounding_box() for label in labels.all()], 2):
        assert any(
            one[at] + one[size] <= other[at] or other[at] + other[size] <= one[at]
            for at, size in (("x", "width"), ("y", "height"))
        )
    widget.get_by_label("Group", exact=True).first.select_option("2")
    notebook.until("w._session.run.state.groups")
    acts.expect_clusters(widget, 6)

    button(widget, "Contrast").click()
    expect(widget.locator(".cl-contrast")).to_contain_text("Other")
    button(widget, "Export").click()
    with notebook.page.expect_download() as download:
        button(widget, "Report").click()
    assert "6 segments of 342 rows" in download.value.path().read_text("utf-8")
    notebook.until("w._report is None")
