"""The four plots, and the links between them and Python."""

import numpy as np
from playwright.sync_api import expect
from scipy.cluster import hierarchy
from sklearn.metrics import adjusted_rand_score

from clusterlab import datasets
from tests.browser import acts
from tests.browser.acts import PENGUINS, area, button, drag, picture, slider, spot

# Counts the centres' different places, on a clock that a busy machine cannot hurry.
PLAY_TO_THE_END = """async (button) => {
  const [root, places, start] = [button.closest(".clusterlab"), [], performance.now()];
  performance.now = () => start + 70 * places.length;
  button.click();
  do {
    await new Promise(requestAnimationFrame);
    places.push([...root.querySelectorAll(".cl-center")].map((g) => g.getAttribute("transform")).join());
  } while (root.querySelector("[aria-label=Pause]"));
  delete performance.now;
  return new Set(places).size }"""


def test_playing_moves_the_centres_and_ends_on_the_result(notebook):
    widget = notebook.show("w = cl.ClusterExplorer(cl.datasets.penguins(), 4, init='random')\nw")
    result = acts.center_places(widget)
    button(widget, "First step").click()
    expect(widget.locator(".cl-center")).to_have_count(1)
    notebook.until("w.step == 0")
    button(widget, "Next step").click()
    expect(widget.locator(".cl-caption")).to_contain_text("with 2 left to pick")
    notebook.do("w.step = 4")
    expect(widget.locator(".cl-caption")).to_contain_text("rows join their nearest centre")

    widget.get_by_label("Speed").select_option("4")
    notebook.set_motion(True)
    assert button(widget, "Play").evaluate(PLAY_TO_THE_END) > 2
    assert acts.center_places(widget) == result
    notebook.until("w.step == len(w.trace_) - 1")


def test_brushed_bars_reach_the_other_plots_and_python(notebook):
    widget = notebook.show(PENGUINS)
    before = [picture(widget, panel) for panel in ("scatter", "dendrogram")]
    bars = area(widget, "silhouette")
    drag(notebook.page, spot(bars, 0.5, 0.001), spot(bars, 0.5, 0.15))
    notebook.until("len(w.selection)")

    selection, labels = notebook.ask("w.selection"), np.array(notebook.ask("w.labels_"))
    silhouettes = np.array(notebook.ask("np.nan_to_num(w.silhouette_samples_)"))
    best_of_first = np.argsort(-np.where(labels == 0, silhouettes, -2))[: len(selection)]
    assert 30 < len(selection) == acts.selected_count(widget) < 70
    assert selection == sorted(best_of_first)
    assert not {picture(widget, "scatter"), picture(widget, "dendrogram")} & set(before)


def test_a_lasso_and_a_write_from_python_highlight_the_bars(notebook):
    widget = notebook.show(PENGUINS)
    plain = picture(widget, "silhouette")
    acts.lasso_left_half(widget)
    notebook.until("len(w.selection)")
    inside, outside = notebook.ask(
        "[group.pc1.dropna().to_numpy() for _, group in w.to_frame().groupby('selected')][::-1]"
    )
    assert max(inside) < min(outside)
    lassoed = picture(widget, "silhouette")

    notebook.do("w.selection = df.species == 'Gentoo'")
    expect(widget.locator(".cl-selected")).to_contain_text("123 rows")
    assert len({plain, lassoed, picture(widget, "silhouette")}) == 3
    button(widget, "Clear").click()
    notebook.until("len(w.selection) == 0")
    assert picture(widget, "silhouette") == plain


def test_the_cut_recolours_before_release_and_gives_scipys_labels(notebook):
    widget = notebook.show(PENGUINS)
    before = picture(widget, "scatter")
    cut = slider(widget, "Cut")
    drag(notebook.page, spot(cut, 0.5, 0.5), spot(area(widget, "dendrogram"), 0.5, 0.74), releases=False)
    count = int(cut.get_attribute("aria-valuenow"))
    assert count > 3
    assert picture(widget, "scatter") != before
    assert notebook.ask("w.method_") == "kmeans"

    notebook.page.mouse.up()
    notebook.until(f"w.method == 'tree' and w.n_clusters == {count}")
    acts.expect_clusters(widget, count)
    rows = datasets.penguins().iloc[:, 2:6].dropna()
    tree = hierarchy.linkage((rows - rows.mean()) / rows.std(ddof=0), "ward")
    labels = np.array(notebook.ask("w.labels_"))[rows.index]
    assert adjusted_rand_score(labels, hierarchy.fcluster(tree, count, "maxclust")) == 1

    cut.press("ArrowDown")
    notebook.until(f"w.n_clusters == {count + 1}")


def test_a_branch_selects_its_rows_and_a_k_is_taken(notebook):
    widget = notebook.show("w = cl.ClusterExplorer([0, 1, 2, 30, 31], 2)\nw")
    tree = area(widget, "dendrogram")
    notebook.page.mouse.click(*spot(tree, 0.2, 0.75))
    notebook.until("w.selection.tolist() == [3, 4]")
    button(widget, "Use 3 clusters").click()
    acts.expect_clusters(widget, 3)
    assert notebook.ask("w.n_clusters") == 3


def test_hover_names_the_row_and_zoom_resets(notebook):
    widget = notebook.show(
        "cl.ClusterExplorer(pd.DataFrame({'a': [0, 5, 10.5], 'b': [0, 5, 10.5]}, list('xyz')), 2)"
    )
    whole = picture(widget, "scatter")
    notebook.page.mouse.move(*spot(area(widget, "scatter"), 0.495, 0.515))
    expect(widget.get_by_role("tooltip").locator("strong")).to_have_text("y")
    button(widget, "Zoom into the scatter").click()
    assert picture(widget, "scatter") != whole
    button(widget, "Reset the scatter").click()
    assert picture(widget, "scatter") == whole


def test_a_reload_finds_the_same_state(notebook):
    widget = notebook.show(PENGUINS)
    button(widget, "More clusters").click()
    acts.expect_clusters(widget, 4)
    acts.lasso_left_half(widget)
    button(widget, "Previous step").click()
    notebook.until("len(w.selection) and w.step == len(w.trace_) - 2")
    panels = ("scatter", "silhouette", "dendrogram")
    before, count = [picture(widget, panel) for panel in panels], acts.selected_count(widget)

    notebook.reload()
    acts.expect_clusters(widget, 4)
    assert acts.selected_count(widget) == count
    assert [picture(widget, panel) for panel in panels] == before


def test_a_tree_as_deep_as_it_has_rows_is_drawn(notebook):
    widget = notebook.show("cl.ClusterExplorer(np.arange(3000).cumsum(), 2, linkage='single').wait()")
    expect(slider(widget, "Cut")).to_have_attribute("aria-valuenow", "2")
    slider(widget, "Cut").press("ArrowDown")
    acts.expect_clusters(widget, 3)


# The summed opacity of a canvas's pixels, or of those in its lowest lines.
INK = """async (area, [layer, lowest]) => {
  for (const _ of "12") await new Promise(requestAnimationFrame);
  const canvas = area.querySelectorAll("canvas")[layer], top = lowest ? canvas.height - lowest : 0;
  const { data } = canvas.getContext("2d").getImageData(0, top, canvas.width, canvas.height - top);
  let ink = 0;
  for (let at = 3; at < data.length; at += 4) ink += data[at];
  return ink }"""


def test_with_4_percent_of_200_000_rows_selected_each_plot_marks_about_that_share(notebook):
    """A plot's ink runs from that of one selected row to that of all rows, and 4% is that far along."""
    widget = notebook.show(
        "X = np.random.default_rng(0).random((200_000, 2))\n"
        "w = cl.ClusterExplorer(X, 4, refine=False).wait()\nw"
    )
    parts = {"scatter": [1, 0], "silhouette": [0, 0], "dendrogram": [0, 5]}  # The tree's strip of leaves.

    def ink_with(selection):
        notebook.do(f"w.selection = {selection}")
        expect(widget.locator(".cl-selected")).to_contain_text(f"{notebook.ask('len(w.selection)'):,} row")
        return np.array([area(widget, panel).evaluate(INK, part) for panel, part in parts.items()])

    none, every = ink_with("[0]"), ink_with("range(200_000)")
    for selection in ("range(8000)", "(abs(X - 0.3) < 0.1).all(axis=1)"):  # Scattered, and as by a lasso.
        shares = dict(zip(parts, (ink_with(selection) - none) / (every - none), strict=True))
        assert all(0.025 < share < 0.06 for share in shares.values()), shares


def test_escape_clears_from_the_legend_and_a_double_click_keeps_the_selection(notebook):
    widget = notebook.show(PENGUINS)
    entry = widget.locator(".cl-legend button").last
    entry.click()
    chosen = picture(widget, "scatter")
    button(widget, "Zoom into the scatter").click()
    notebook.page.mouse.dblclick(*spot(area(widget, "scatter"), 0.02, 0.1))
    assert picture(widget, "scatter") == chosen
    notebook.until("len(w.selection) == 123")
    entry.press("Escape")
    notebook.until("len(w.selection) == 0")


def test_every_legend_entry_is_in_view_and_many_fold_into_a_list(notebook):
    widget = notebook.show("w = cl.ClusterExplorer(cl.datasets.penguins(), 6)\nw")
    notebook.do("w.names = {at: f'A long name for the penguins of group {at}' for at in range(6)}")
    entries = widget.locator(".cl-legend button")
    expect(entries.last).to_contain_text("A long name")
    panel = widget.locator("[data-panel=scatter]").bounding_box()
    for box in (entry.bounding_box() for entry in entries.all()):
        assert box["y"] + box["height"] <= panel["y"] + panel["height"]

    notebook.do("w.refine = False; w.n_clusters = 80")
    acts.expect_clusters(widget, 80)
    assert 5 < widget.locator(".cl-center text").count() < 50
    button(widget, "80 clusters").click()
    widget.locator(".cl-legend-list button").last.click()
    notebook.until("set(w.labels_[w.selection]) == {79}")


def test_a_far_row_is_an_arrow_until_it_is_asked_for(notebook):
    widget = notebook.show("cl.ClusterExplorer(np.vstack([cl.datasets.blobs(60).data, [[900, 0]]]), 4)")
    expect(widget.locator("[data-panel=dendrogram]")).to_contain_text("out of view")
    expect(widget.locator(".cl-far")).to_have_count(1)
    button(widget, "Show 1 far row").press("Enter")
    expect(widget.locator(".cl-far")).to_have_count(0)
    expect(widget).not_to_contain_text("out of view")


HELD_BEFORE_THE_BARS = """import threading
from clusterlab._widgets.explorer.views import silhouettes as bars
go_on, encode = threading.Event(), bars.encode
bars.encode = lambda *arguments: go_on.wait() and encode(*arguments)
w.n_clusters = 4"""


def test_stopped_and_failed_work_is_marked(notebook):
    widget = notebook.show(PENGUINS)
    button(widget, "Rows").click()
    rows = widget.locator(".cl-drawer")
    expect(rows).to_contain_text("Cluster 0")
    notebook.do(HELD_BEFORE_THE_BARS)
    try:
        expect(widget.locator(".cl-center")).to_have_count(4)
        button(widget, "Stop").click()
        expect(rows).to_contain_text("those of earlier settings")
        expect(rows).to_contain_text("Was 0")
        expect(widget.locator("[data-panel=silhouette]")).to_contain_text("of earlier clusters")
    finally:
        notebook.do("bars.encode = encode; go_on.set()")
    button(widget, "Resume").click()
    expect(rows).not_to_contain_text("Was 0")

    notebook.do("w.method = type('Broken', (), {'fit_predict': lambda self, rows: 1 / 0})()")
    expect(widget.locator(".cl-count strong")).to_have_text("\N{EN DASH}")
