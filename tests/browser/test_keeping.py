"""Work that is done by clicking outlives the kernel."""

from playwright.sync_api import expect

from tests.browser import acts
from tests.browser.acts import button, picture, slider

CELL = """import clusterlab as cl, json
df = cl.datasets.penguins()
w = cl.ClusterExplorer(df, 2, session="penguins.json")
w"""


def all_of(notebook, widget):
    notebook.page.mouse.move(0, 0)
    frame, colors = notebook.ask("w.to_frame().to_csv()"), notebook.ask("w._trace['colors']")
    return frame, colors, widget.locator(".cl-legend").inner_text(), picture(widget, "scatter")


def test_clicked_settings_edits_and_names_are_there_after_a_restart(notebook):
    widget = notebook.show(CELL)
    for count in (3, 4):
        button(widget, "More clusters").click()
        acts.expect_clusters(widget, count)
    button(widget, "Merge").click()
    button(widget.locator(".cl-drawer"), "Merge them").click()
    acts.expect_clusters(widget, 3)
    button(widget, "Split").click()
    widget.get_by_label("Parts").select_option("3")
    button(widget, "Split it").click()
    acts.expect_clusters(widget, 5)
    expect(widget.locator(".cl-edited")).to_contain_text("merged clusters 0 and 1, then split cluster 0")
    widget.get_by_label("Name of cluster 4").fill("Smallest part")
    widget.get_by_label("Name of cluster 4").press("Enter")
    expect(widget.locator(".cl-legend")).to_contain_text("Smallest part")
    before, code = all_of(notebook, widget), notebook.ask("w.to_code()")
    assert before[1] != sorted(before[1])

    notebook.js("await panel.sessionContext.restartKernel()")
    expect(widget.get_by_role("status")).to_contain_text("The kernel has gone")
    button(widget, "Export").click()
    expect(widget.get_by_label("Code")).to_have_value(code)
    widget.evaluate("(root) => root.dataset.isEarlier = ''")
    notebook.command("notebook:run-all-cells")
    widget = notebook.page.locator(".clusterlab:not([data-is-earlier])")
    acts.expect_clusters(widget, 5)
    assert all_of(notebook, widget) == before

    pasted = notebook.show(code)
    acts.expect_clusters(pasted, 5)
    assert all_of(notebook, pasted) == before


def test_an_edited_tree_is_no_cut_until_it_is_cut_again(notebook):
    widget = notebook.show("w = cl.ClusterExplorer(cl.datasets.penguins(), 3, method='tree')\nw")
    notebook.do("w.selection = range(20)")
    button(widget, "Make a cluster of 19 rows").click()
    acts.expect_clusters(widget, 4)
    expect(slider(widget, "Cut")).to_contain_text("Drag to cut")
    slider(widget, "Cut").press("Enter")
    acts.expect_clusters(widget, 4)
    slider(widget, "Cut").press("ArrowUp")
    acts.expect_clusters(widget, 2)
    expect(widget).to_contain_text("discarded your edit")
    button(widget, "Undo").click()
    acts.expect_clusters(widget, 4)


def test_cells_that_name_and_edit_agree_with_later_clicks_however_often_they_run(notebook):
    widget = notebook.show(CELL.replace('2, session="penguins.json"', '3, session="cells.json"'))
    notebook.run("w.names = {0: 'Adelie', 1: 'Chinstrap', 2: 'Gentoo'}\nw.merge(0, 1)")
    notebook.run("w.split('Gentoo', 2)")
    acts.expect_clusters(widget, 3)
    widget.get_by_label("Name of cluster 2").fill("Large")
    widget.get_by_label("Name of cluster 2").press("Enter")
    button(widget, "Split").click()
    widget.get_by_label("Parts").select_option("2")
    button(widget, "Split it").click()
    acts.expect_clusters(widget, 4)
    before = notebook.ask("w.to_frame().to_csv()")
    assert "Large" in before

    notebook.js("await panel.sessionContext.restartKernel()")
    for _ in range(2):
        notebook.command("notebook:run-all-cells")
        assert notebook.ask("w.to_frame().to_csv()") == before
        assert notebook.ask("w._edits['remarks']") == []
    assert notebook.ask("all(call.cell for call in w._keeper.journal.calls)")
    assert not notebook.errors
