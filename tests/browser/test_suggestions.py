"""Taking a suggestion."""

from playwright.sync_api import expect

from tests.browser.acts import button


def test_the_line_on_trust_merges_the_halves_of_a_group(notebook):
    widget = notebook.show("cl.ClusterExplorer(cl.datasets.blobs(400, spread=0.5).data, 4, method='leiden')")
    line = widget.locator(".cl-trust").first
    button(line, "Merge them").click()
    expect(line).to_have_text("3 clusters: all are distinct.")
    expect(widget.locator(".cl-card [data-verdict=distinct]")).to_have_count(3)


def test_a_suggestion_finds_the_rings_and_can_be_undone(notebook):
    widget = notebook.show("rings = cl.datasets.rings()\nw = cl.ClusterExplorer(rings.data, 2)\nw")
    finding = widget.get_by_text("k-means cuts through clear groups")
    expect(finding).to_be_visible()
    button(widget, "Suggestions").click()
    first = widget.locator("[data-panel=suggestions]").get_by_role("button").first
    expect(first).to_contain_text("HDBSCAN, 2 clusters")
    n_colored = """(canvas) => new Uint32Array(canvas.getContext("2d")
        .getImageData(0, 0, canvas.width, canvas.height).data.buffer).filter(Boolean).length"""
    assert first.locator("canvas").evaluate(n_colored) > 500

    first.click()
    expect(first).to_have_attribute("aria-pressed", "true")
    expect(finding).to_have_count(0)
    assert notebook.ask("len(set(zip(w.labels_, rings.labels)))") == 2

    button(widget, "Undo").click()
    expect(first).to_have_attribute("aria-pressed", "false")
    expect(finding).to_be_visible()
