"""The cards, read and worked by clicks alone."""

from playwright.sync_api import expect

from tests.browser.acts import button, slider
from tests.browser.test_analysts_job import open_saved

CUSTOMERS = """rng = np.random.default_rng(0)
segment = np.repeat([0, 1, 2], 100)
df = pd.DataFrame({"months": rng.normal(20.0 + 20 * segment, 2), "bill": rng.normal(50.0 + 30 * segment, 3)})
df["churn"] = np.where(np.arange(300) % 100 < np.array([49, 5, 27])[segment], "Yes", "No")
df["region"] = np.tile(["north", "south"], 150)
w = cl.ClusterExplorer(df, 3)
w"""

QUESTIONS = """topics = "fees refund transfer passport mortgage deposit statement debt pension loan".split()
topic = np.repeat(range(10), 12)
vectors = np.random.default_rng(0).normal(np.eye(10)[topic], 0.02)
texts = [f"Could you explain the {topics[own]} on account {at} to me?" for at, own in enumerate(topic)]
w = cl.ClusterExplorer(pd.DataFrame({"text": texts, "vector": list(vectors)}), 10)
w"""


def test_every_card_shows_the_outcome_and_a_saved_one_goes_stale_after_a_cut(notebook, browser, tmp_path):
    widget = notebook.show(CUSTOMERS)
    rates = widget.locator(".cl-pinned tr", has_text="churn: Yes").locator(".cl-number:not(.cl-note)")
    expect(rates).to_have_text(["49.0%", "5.0%", "27.0%"])
    widget.get_by_label("Show on every card").select_option("region")
    button(widget, "Stop showing churn").click()
    expect(widget.locator(".cl-pinned .cl-marker")).to_have_text(["region: north", "region: south"] * 3)
    button(widget.locator(".cl-card").first, "Select").click()
    notebook.until("len(w.selection) == 100")
    expect(widget.locator(".cl-card")).to_have_count(3)

    saved, page = open_saved(notebook, browser, tmp_path / "cards.html")
    expect(page.locator(".cl-rule").first).to_contain_text("Covers 100%")
    expect(page.locator("[data-outdated]")).to_have_count(0)
    slider(page, "Cut").press("ArrowDown")
    expect(page.locator(".cl-drawer")).to_contain_text("the 3 clusters from before the cut was moved")
    expect(button(page.locator(".cl-card").first, "Select")).to_be_disabled()
    button(page, "Back to the earlier clusters").click()
    expect(page.locator("[data-outdated]")).to_have_count(0)
    expect(page.locator(".cl-pinned .cl-marker")).to_have_text(["region: north", "region: south"] * 3)
    assert not saved.errors
    saved.close()


def test_a_topic_is_found_read_and_named(notebook):
    widget = notebook.show(QUESTIONS)
    widget.get_by_label("Find a card").fill("Refund")
    expect(widget.locator(".cl-card")).to_have_count(1)
    expect(widget.locator(".cl-quotes li").first).to_contain_text("Could you explain the refund on account")
    widget.locator(".cl-offer").click()
    notebook.until("w.names.get(w.labels_[12]) == 'refund'")
    expect(widget.locator(".cl-offer")).to_have_count(0)
