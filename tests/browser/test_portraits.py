"""Pictures and curves on the cards, in tooltips and in Rows, and an order that is set by clicks."""

from playwright.sync_api import expect

from tests.browser.acts import area, button
from tests.browser.test_analysts_job import open_saved

PICTURES = """pictures = np.random.default_rng(0).random((40, 6, 6))
pictures[::2] += 3 * np.eye(6)
w = cl.ClusterExplorer(pictures, 2)
w"""
CURVES = """time = np.linspace(0, 1, 20)
series = np.random.default_rng(0).normal([time, 1 - time] * 20, 0.1)
w = cl.ClusterExplorer(series, 2, curves=True)
w"""
SIZES = """table = pd.DataFrame({"size": ["S", "M", "L"] * 10, "mass": np.linspace(0, 1, 30)})
w = cl.ClusterExplorer(table, 2, columns=["size", "mass"])
w"""
ARE_DRAWN = "(all) => all.every((picture) => picture.complete && picture.naturalWidth === 6)"


def test_pictures_are_on_the_cards_in_a_tooltip_and_in_a_saved_page(notebook, browser, tmp_path):
    widget = notebook.show(PICTURES)
    expect(widget.locator(".cl-card img")).to_have_count(20)
    area(widget, "scatter").press("PageDown")
    expect(widget.locator(".cl-tooltip img")).to_have_attribute(
        "alt", widget.locator(".cl-tooltip strong").inner_text()
    )
    saved, page = open_saved(notebook, browser, tmp_path / "pictures.html")
    expect(page.locator(".cl-card img")).to_have_count(20)
    assert page.locator(".cl-card img").evaluate_all(ARE_DRAWN)
    assert not saved.errors + saved.outside_requests
    saved.close()


def test_curves_are_on_the_cards_and_in_rows(notebook):
    widget = notebook.show(CURVES)
    expect(widget.locator(".cl-card .cl-curve polygon")).to_have_count(2)
    button(widget, "Rows").click()
    expect(widget.locator(".cl-rows .cl-curve")).to_have_count(8)


def test_levels_are_put_in_order(notebook):
    widget = notebook.show(SIZES)
    widget.locator(".cl-summary button").first.click()
    widget.get_by_label("Role").first.select_option("ordered")
    button(widget, "Swap L and M").click()
    button(widget, "Swap L and S").click()
    notebook.until("w.kinds == {'size': ['M', 'S', 'L']}")
