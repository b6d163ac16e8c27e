"""What a user does to a widget, and what a test reads off it."""

import hashlib

from playwright.sync_api import expect

PENGUINS = "df = cl.datasets.penguins()\nw = cl.ClusterExplorer(df, 3)\nw"


def button(widget, name):
    return widget.get_by_role("button", name=name, exact=isinstance(name, str))


def slider(widget, name):
    return widget.get_by_role("slider", name=name, exact=True)


def area(widget, panel):
    return widget.locator(f"[data-panel={panel}] .cl-area")


def spot(locator, across, down):
    """A page position, given as shares of an element's width and height."""
    locator.scroll_into_view_if_needed()
    box = locator.bounding_box()
    return box["x"] + across * box["width"], box["y"] + down * box["height"]


def drag(page, *points, releases=True):
    page.mouse.move(*points[0])
    page.mouse.down()
    for point in points[1:]:
        page.mouse.move(*point, steps=4)
    if releases:
        page.mouse.up()


def lasso_left_half(widget):
    corners = [(0.01, 0.01), (0.5, 0.01), (0.5, 0.99), (0.01, 0.99)]
    drag(widget.page, *(spot(area(widget, "scatter"), *corner) for corner in corners))


def picture(widget, panel):
    """A digest of a panel's canvases, two frames from now."""
    pixels = area(widget, panel).evaluate(
        """async (area) => {
        for (const _ of "12") await new Promise(requestAnimationFrame);
        return [...area.querySelectorAll("canvas")].map((canvas) => canvas.toDataURL()).join() }"""
    )
    return hashlib.sha256(pixels.encode()).hexdigest()


def center_places(widget):
    return widget.locator(".cl-center").evaluate_all("(all) => all.map((g) => g.getAttribute('transform'))")


def expect_clusters(widget, count):
    """Wait until the scatter and the silhouettes show a finished run with this many clusters."""
    expect(widget.locator(".cl-center")).to_have_count(count)
    expect(button(widget, "Pause")).to_have_count(0)
    expect(widget.locator("[data-stale], [data-busy]")).to_have_count(0)
    expect(widget.locator(".cl-center")).to_have_count(count)


def selected_count(widget):
    return int(widget.locator(".cl-selected").inner_text().split()[0].replace(",", ""))


def choose_method(widget, label):
    widget.get_by_label("Method", exact=True).select_option(label=label)
