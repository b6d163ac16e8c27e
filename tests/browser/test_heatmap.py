from xml.etree import ElementTree

from playwright.sync_api import expect

from tests.browser.acts import area, button, drag, spot
from tests.browser.test_accessibility import serious_violations
from tests.browser.test_analysts_job import download, open_saved

EXPLORER = "import pandas as pd\ndf = pd.DataFrame(cl.datasets.penguins())\nw = cl.ClusterExplorer(df, 3)\nw"


def test_the_heatmap_is_read_and_worked_by_pointer_and_keys_and_exported(notebook, browser, tmp_path):
    widget = notebook.show(EXPLORER)
    button(widget, "Heatmap").click()
    widget.get_by_label("Strip").select_option("species")
    plot = area(widget, "heatmap")
    expect(plot).to_contain_text("Chinstrap")
    plot.get_by_text("body_mass_g").click()
    notebook.until("w.color_by == 'body_mass_g'")

    notebook.page.mouse.move(0, 0)
    for key in ("ArrowDown", "ArrowDown", "Enter", "Space"):
        plot.press(key)
    notebook.until("w.color_by == 'bill_length_mm' and len(w.selection) > 0")
    assert notebook.ask("w.selection") == notebook.ask("np.flatnonzero(w.labels_ == 1)")
    mean = notebook.ask("df.bill_length_mm[w.labels_ == 1].mean()")
    expect(plot.get_by_role("tooltip")).to_contain_text(f"Mean{mean:.4g}")
    assert serious_violations(widget) == []
    plot.press("Escape")

    button(widget, "By row").click()
    expect(widget.locator("[data-panel=heatmap]")).to_contain_text("Ward linkage")
    plot.scroll_into_view_if_needed()
    drag(notebook.page, spot(plot, 0.5, 0.4), spot(plot, 0.5, 0.6))
    notebook.until("50 < len(w.selection) < 150")
    bands = notebook.ask(
        "np.frombuffer(w._heatmap['bandOfRow']['data'], 'uint16')[w.to_frame().selected[w.labels_ >= 0]]"
    )
    assert sorted(bands) == list(range(min(bands), max(bands) + 1))

    button(widget, "Export").click()
    texts = set(ElementTree.fromstring(download(widget, "Heatmap", "SVG")).itertext())
    assert {"body_mass_g", "Chinstrap", "Selected"} <= texts

    saved, offline = open_saved(notebook, browser, tmp_path / "page.html")
    button(offline, "Heatmap").click()
    area(offline, "heatmap").press("ArrowDown")
    area(offline, "heatmap").press("Space")
    expect(offline.locator(".cl-selected")).to_contain_text("1 row selected")
    assert not saved.errors
    saved.close()


def test_a_search_is_selected_and_a_comparison_is_shown_in_percentages(notebook):
    widget = notebook.show(EXPLORER)
    button(widget, "Rows").click()
    widget.get_by_label("Search rows").press_sequentially("dream and body_mass_g > 4,000")
    expected = notebook.ask("np.flatnonzero((df.island == 'Dream') & (df.body_mass_g > 4000))")
    button(widget, f"Select {len(expected)} found").click()
    notebook.until(f"list(w.selection) == {expected}")

    button(widget, "Compare").click()
    widget.get_by_label("Compare with").select_option(label="sex")
    button(widget, "Row %").click()
    shares = notebook.ask("df.sex[w.labels_ == 0].value_counts(normalize=True, dropna=False).to_numpy()")
    expect(widget.locator(".cl-cross tbody tr").first.get_by_role("button")).to_have_text(
        [f"{share:.0%}" for share in shares]
    )
    expect(widget.locator(".cl-cross tfoot td").last).to_have_text("342")
