"""axe-core's rules, and the keyboard's reach."""

from pathlib import Path

import pytest

from tests.browser.acts import PENGUINS, button

AXE = Path(__file__).parents[2] / "js" / "node_modules" / "axe-core" / "axe.min.js"


def serious_violations(widget):
    if not widget.evaluate("Boolean(window.axe)"):
        widget.evaluate("(_, source) => void new Function('define', source)()", AXE.read_text("utf-8"))
    return widget.evaluate(
        """async (root) => (await axe.run(root,
        { resultTypes: ["violations"], preload: false })).violations
        .filter(({ impact }) => ["serious", "critical"].includes(impact))
        .map(({ id, nodes }) => `${id}: ${nodes[0].html.slice(0, 200)}`)"""
    )


@pytest.mark.parametrize("theme", ["Dark", "Light"])
def test_the_explorer_has_no_serious_violation(notebook, theme):
    notebook.set_theme(theme)
    widget = notebook.show(PENGUINS)
    notebook.do("w.selection = range(9)")
    more, export, data = widget.locator(":is(.cl-toolbar, .cl-summary) .cl-opens").all()
    for sheet, tab in [(data, "Rows"), (more, "Compare"), (export, "Components"), (export, "Clusters")]:
        sheet.click()
        button(widget, tab).click()
        widget.locator(".cl-drawer table").first.wait_for()
        assert serious_violations(widget) == []


def test_the_tools_the_lab_and_the_lessons_have_none(notebook):
    widget = notebook.show("w = cl.ClusterExplorer(cl.datasets.blobs(40), 3)\nw")
    for tool in ("centers", "paint", "seeding", "silhouette", "merges", "pca", "graph"):
        notebook.do(f"w.tool = {tool!r}")
        widget.locator(f"[data-tool={tool}]").wait_for()
        assert serious_violations(widget) == []
    lesson = notebook.show("cl.Walkthrough([{'kind': 'lab', 'settings': {'n_paths': 2}}]).wait()")
    lesson.locator(".cl-center").first.wait_for()
    assert serious_violations(lesson) == []


def test_tab_reaches_every_control_and_plot(notebook):
    widget = notebook.show(PENGUINS)
    controls = widget.locator("button, select, input, [role=slider], [role=button], .cl-area[role=group]")
    controls.first.focus()
    for index in range(controls.count()):
        assert controls.nth(index).evaluate("(control) => control === document.activeElement"), index
        notebook.page.keyboard.press("Tab")
