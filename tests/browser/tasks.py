"""Each scene's task, as a presenter does it. The lessons' own tests check what comes of it."""

from playwright.sync_api import expect

from tests.browser import acts
from tests.browser.acts import area, button, slider, spot


def press(*names):
    def task(widget):
        for name in names:
            button(widget, name).click()

    return task


def choose(label, option):
    return lambda widget: widget.get_by_label(label, exact=True).select_option(label=option)


def enter(label, text):
    def task(widget):
        widget.get_by_label(label, exact=True).fill(text)
        widget.page.keyboard.press("Enter")

    return task


def stroke(panel, *places):
    return lambda widget: acts.drag(widget.page, *(spot(area(widget, panel), *place) for place in places))


def slide(name, key):
    return lambda widget: slider(widget, name).press(key)


def in_turn(*tasks):
    return lambda widget: [task(widget) for task in tasks]


def drag_a_centre(widget):
    acts.drag(
        widget.page, spot(button(widget, "Centre 3"), 0.5, 0.5), spot(area(widget, "scatter"), 0.3, 0.2)
    )


def visit_a_row(widget):
    for key in ("Shift+PageDown", "Enter"):
        area(widget, "scatter").press(key)


def open_a_case(widget):
    framed = widget.locator(".cl-survey [data-recovered]")
    expect(framed.get_by_title("Moons, by k-means")).to_have_count(0)
    framed.get_by_title("Moons, by HDBSCAN").click()
    expect(widget.get_by_label("Method", exact=True)).to_have_value("hdbscan")
    button(widget, "Back to the survey").click()
    expect(widget.locator(".cl-survey tbody tr")).to_have_count(8)


def click_a_cell(widget):
    widget.locator(".cl-cross [data-matched] button").first.click()


_STEP = press("First step", "Next step")
_SINGLE = in_turn(choose("Method", "Tree"), choose("Linkage", "Single"))
_MORE = press("More clusters", "More clusters")

TASKS = {
    "Two steps, repeated": _STEP,
    "Stuck in a local optimum": in_turn(drag_a_centre, press("Run from here")),
    "A jump gets out": press("Play"),
    "Your own points": stroke("scatter", (0.8, 0.2), (0.9, 0.3)),
    "The elbow": press("Use 3 clusters", "Use 5 clusters"),
    "More than one answer": press("Use 3 clusters", "Use 4 clusters"),
    "No clusters at all": press("Use 6 clusters"),
    "One row's silhouette": visit_a_row,
    "A good clustering": stroke("silhouette", (0.5, 0.14), (0.6, 0.19)),
    "Too many clusters": press("Fewer clusters", "Fewer clusters"),
    "Unequal sizes": _SINGLE,
    "Unequal densities": _MORE,
    "Shapes that are not round": _SINGLE,
    "Outliers": in_turn(press("More"), choose("Loss", "Truncated"), enter("Cap", "3")),
    "Random starts": press("Next step"),
    "Farthest first": press("Next step"),
    "k-means++": slide("Power a", "End"),
    "Farthest first meets outliers": slide("Power a", "ArrowLeft"),
    "No method wins everywhere": open_a_case,
    "Merging by the closest rows": press("First step", "Play"),
    "Merging by the farthest rows": press("Previous step"),
    "Merging by all pairs": press("Next step"),
    "Cutting the tree": slide("Cut", "ArrowDown"),
    "Single linkage ignores size": choose("Method", "k-means"),
    "Complete linkage evens out widths": choose("Linkage", "Average"),
    "Single linkage chains": in_turn(press("Erase"), stroke("scatter", (0.45, 0.5), (0.55, 0.5))),
    "Splitting from the top": _STEP,
    "The line that keeps the most": in_turn(
        press("Centre"), stroke("scatter", (0.7, 0.5), (0.6, 0.2)), press("Snap to PC1", "Project")
    ),
    "Ten columns in one picture": in_turn(choose("Across", "PC3"), choose("Up", "PC4")),
    "Thousands of dimensions": click_a_cell,
    "Reading the centres": enter("Name of cluster 0", "First topic"),
    "More data, the same centres": choose("Distribution", "Uniform"),
    "Without a finite cost": press("Reshuffle"),
    "A loss that forgives": enter("Cap", "2"),
    "Without a unique optimum": press("Play"),
    "The largest numbers decide": _MORE,
    "One scale for all columns": _MORE,
    "A long tail": press("Take logs"),
    "A code is not a quantity": press("Leave it out"),
    "Membership by degrees": visit_a_row,
    "EM, step by step": _STEP,
    "Each cluster has its own size": choose("Method", "k-means"),
    "Unequal densities, again": in_turn(press("More"), enter("Restarts", "1")),
    "Still only ellipses": press(*["More clusters"] * 6),
    "Some rows are noise": choose("Method", "k-means"),
    "Any shape": _SINGLE,
    "How small is a cluster?": lambda widget: slider(widget, "Smallest cluster").fill("24"),
    "No valley, no border": choose("Method", "Mixture"),
    "What PCA hides": press("Neighbours"),
    "Sizes and gaps mean little": press("PCA"),
    "Clumps that are not there": press("PCA"),
    "Rows as a graph": _MORE,
    "Links follow any shape": choose("Method", "k-means"),
    "Communities within communities": slide("Cut", "ArrowDown"),
    "Communities in noise": press("Fewer clusters"),
    "Slices of noise": _MORE,
    "A valley all around": press("Fewer clusters", "Fewer clusters"),
    "Would other rows agree?": in_turn(_MORE, _MORE),
    "How far do the centres move?": choose("Clusters", "5"),
    "Even slices settle": choose("Distribution", "Mixture of 3"),
}
NEED_PYTHON = {"Stuck in a local optimum", "Your own points", "Single linkage chains"}
"""The tasks that a saved page cannot do."""
REMEDIED = {"A long tail", "A code is not a quantity"}
"""The scenes that show a finding, whose button their task presses."""
