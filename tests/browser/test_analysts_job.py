"""From a table to named clusters, and out to files."""

import re
from xml.etree import ElementTree

from playwright.sync_api import expect

from tests.browser import acts
from tests.browser.acts import PENGUINS, area, button, drag, picture, slider, spot
from tests.browser.jupyter import WatchedPage

MARKUP = '</script><img src=x onerror="throw 1">\'$x$ &amp;'
HOSTILE = f"""text = {MARKUP!r}
df = pd.DataFrame({{text: [0, 1.5, 9, 10.5], "b": [0, 1.5, 9, 8], "kind" + text: [text, text, "x", "x"]}},
                  index=[f"{{text}}{{row}}" for row in range(4)])
w = cl.ClusterExplorer(df, 2)
w.names = {{0: text}}
w"""


def open_saved(notebook, browser, path):
    notebook.do(f"w.save_html({str(path)!r})")
    saved = WatchedPage(browser, path.as_uri(), offline=True)
    saved.page.goto(path.as_uri())
    return saved, saved.page.locator(".clusterlab")


def download(widget, plot, kind):
    with widget.page.expect_download() as arrival:
        button(widget.get_by_role("group", name=f"Save {plot}"), kind).click()
    return arrival.value.path().read_bytes()


def test_a_name_stays_on_the_same_birds(notebook):
    widget = notebook.show("df = cl.datasets.penguins()\nw = cl.ClusterExplorer(df, method='kmeans')\nw")
    button(widget, re.compile("342 of 344 rows")).click()
    widget.get_by_label("body_mass_g").uncheck()
    notebook.until("len(w.columns) == 3")
    widget.get_by_label("body_mass_g").check()
    notebook.until("len(w.columns) == 4")
    button(widget, "Use 3 clusters").click()
    acts.expect_clusters(widget, 3)

    button(widget, "Compare").click()
    expect(widget.get_by_label("Compare with")).to_have_value("tree")
    button(widget, "Select 30 disputed").click()
    notebook.until("len(w.selection) == 30")
    widget.get_by_label("Compare with").select_option(label="species")
    expect(widget.locator(".cl-drawer")).to_contain_text("Adjusted Rand index 0.79")

    button(widget, "Clusters").click()
    gentoo = notebook.ask("w.labels_[df.species == 'Gentoo'][0]")
    widget.get_by_label(f"Name of cluster {gentoo}").fill("Gentoo")
    notebook.page.keyboard.press("Enter")
    notebook.until("w.names")
    button(widget, "Reshuffle").click()
    notebook.until("w.random_state == 1")
    named = notebook.ask("w.to_frame().query('cluster_name == \"Gentoo\"').species.to_numpy()")
    assert named == ["Gentoo"] * 123


def test_doubtful_rows_are_listed_sorted_and_paged(notebook):
    widget = notebook.show(PENGUINS)
    button(widget, "Rows").click()
    button(widget, re.compile(r"Select \d+ doubtful")).click()
    notebook.until("len(w.selection)")
    assert notebook.ask("w.selection") == notebook.ask("np.flatnonzero(w.silhouette_samples_ < 0.1)")
    button(widget, "Clear").click()
    button(widget, "body_mass_g").click()
    expect(widget.locator(".cl-table tbody tr").first).to_contain_text("2700")
    button(widget, "Next page").click()
    expect(widget.locator(".cl-drawer")).to_contain_text(re.compile("9.16 of 342"))


def test_the_axes_can_be_any_component_or_column(notebook):
    widget = notebook.show(PENGUINS)
    button(widget, "Components").click()
    widget.get_by_label("Up", exact=True).select_option("body_mass_g")
    expect(area(widget, "scatter")).to_contain_text("body_mass_g")
    assert notebook.ask("w.axes") == ["PC1", "body_mass_g"]


def test_a_refused_setting_is_explained_and_loses_nothing(notebook):
    widget = notebook.show(PENGUINS)
    notebook.do("w.names = {2: 'Gentoo'}")
    button(widget, "More").click()
    widget.get_by_label("Restarts").fill("many")
    notebook.page.keyboard.press("Enter")
    expect(widget.get_by_role("alert")).to_contain_text("n_init must be a whole number")
    expect(widget.get_by_label("Restarts")).to_have_value("1")
    assert notebook.ask("w.names") == {"2": "Gentoo"}


def test_the_saved_page_plays_brushes_and_cuts_offline(notebook, browser, tmp_path):
    notebook.show(PENGUINS)
    saved, widget = open_saved(notebook, browser, tmp_path / "saved.html")
    acts.expect_clusters(widget, 3)
    expect(widget).to_contain_text("This page embeds")
    button(widget, "First step").click()
    expect(widget.locator(".cl-center")).to_have_count(1)
    widget.get_by_label("Speed").select_option("4")
    button(widget, "Play").click()
    acts.expect_clusters(widget, 3)

    whole, bars = picture(widget, "scatter"), area(widget, "silhouette")
    drag(saved.page, spot(bars, 0.5, 0.01), spot(bars, 0.5, 0.2))
    brushed = picture(widget, "scatter")
    slider(widget, "Cut").press("ArrowDown")
    assert len({whole, brushed, picture(widget, "scatter")}) == 3
    assert not saved.errors + saved.outside_requests
    saved.close()


def test_markup_stays_text_everywhere(notebook, browser, tmp_path):
    live = notebook.show(HOSTILE)
    saved, offline = open_saved(notebook, browser, tmp_path / "saved.html")
    for widget in (live, offline):
        for tab in ("Rows", "Compare", "Components", "Clusters"):
            button(widget, tab).click()
            expect(widget.locator(".cl-drawer")).to_be_visible()
            expect(widget.page.locator("img[src=x]")).to_have_count(0)
        expect(widget.get_by_label("Name of cluster 0")).to_have_value(MARKUP)
        button(widget, "Export").click()
        svg = ElementTree.fromstring(download(widget, "Scatter", "SVG"))
        assert MARKUP in "".join(svg.itertext())
        assert not [element for element in svg.iter() if element.tag.endswith(("script", "img"))]
    expect(live.get_by_label("Code")).to_have_value(notebook.ask("w.to_code()"))
    assert not saved.errors + saved.outside_requests
    saved.close()


def test_every_plot_downloads(notebook):
    widget = notebook.show(PENGUINS)
    button(widget, "Export").click()
    labels = {
        "Scatter": "PC1 (69%)",
        "Silhouettes": "Cluster 2",
        "Dendrogram": "Merge height",
        "Choosing k": "Gap",
    }
    for plot, label in labels.items():
        assert label in "".join(ElementTree.fromstring(download(widget, plot, "SVG")).itertext())
        assert download(widget, plot, "PNG").startswith(b"\x89PNG")
    button(widget, "Components").click()
    assert "Variance" in "".join(ElementTree.fromstring(download(widget, "Variance", "SVG")).itertext())
    button(widget, "Rows").click()
    expect(widget.get_by_role("group", name="Save Variance")).to_have_count(0)


def test_an_estimators_parameter_is_typed_and_every_choice_is_undone(notebook):
    widget = notebook.show(
        "from sklearn.cluster import DBSCAN\n"
        "w = cl.ClusterExplorer(cl.datasets.penguins(), method=DBSCAN(0.6))\nw"
    )
    expect(widget.locator(".cl-legend")).to_contain_text(
        f"Noise({notebook.ask('(w.labels_ < 0).sum() - 2')})"
    )
    expect(button(widget, "Undo")).to_be_disabled()
    first, first_advice = picture(widget, "scatter"), widget.locator(".cl-alert").text_content()
    for eps, message in [("0.01", "DBSCAN found no clusters"), ("-1", "DBSCAN failed")]:
        widget.get_by_label("eps").fill(eps)
        notebook.page.keyboard.press("Enter")
        expect(widget.locator(".cl-alert")).to_contain_text(message)
        expect(widget.locator(".cl-center")).to_have_count(0)
    acts.choose_method(widget, "k-means")
    acts.expect_clusters(widget, 2)
    drag(notebook.page, *(spot(slider(widget, "Clusters"), across, 0.5) for across in (0.12, 0.3, 0.5)))
    notebook.until("w.n_clusters != 'auto' and w.n_clusters > 8")
    acts.lasso_left_half(widget)
    notebook.until("len(w.selection)")

    for _ in range(5):
        button(widget, "Undo").click()
    expect(button(widget, "Undo")).to_be_disabled()
    expect(widget.get_by_label("eps")).to_have_value("0.6")
    acts.expect_clusters(widget, 2)
    expect(widget.locator(".cl-selected")).to_have_count(0)
    expect(widget.locator(".cl-alert")).to_have_text(first_advice)
    assert picture(widget, "scatter") == first


def test_a_findings_button_takes_logs_and_the_list_changes_a_column(notebook):
    widget = notebook.show(
        """amounts = np.exp(np.random.default_rng(0).normal(6, 1.5, (300, 3)))
df = pd.DataFrame(amounts, columns=["rent", "fuel", "food"]).assign(shop=np.arange(300) % 3)
w = cl.ClusterExplorer(df, 2, axes=("rent", "fuel"), columns=["rent", "fuel", "food"], scale="standard")
w"""
    )
    button(widget.locator(".cl-alert"), "Take logs").click()
    expect(area(widget, "scatter")).to_contain_text("rent (log scale)")
    expect(area(widget, "scatter")).to_contain_text("1,000")

    button(widget, re.compile("300 rows")).click()
    widget.get_by_role("listitem").filter(has_text="fuel").get_by_label("Transform").select_option("rank")
    widget.get_by_role("listitem").filter(has_text="shop").get_by_label("Role").select_option("category")
    widget.get_by_label("shop").check()
    widget.get_by_label("Distance").select_option("cosine")
    notebook.until("w.metric == 'cosine'")
    assert notebook.ask("[w.transform['fuel'], w.categories, w.cluster_centers_.shape]") == [
        "rank",
        ["shop"],
        [2, 6],
    ]


def test_20_000_columns_are_searched_chosen_and_coloured_by(notebook):
    widget = notebook.show("w = cl.ClusterExplorer(np.random.default_rng(0).normal(size=(12, 20_000)), 2)\nw")
    button(widget, re.compile("20,000 columns")).click()
    button(widget, "None").click()
    widget.get_by_label("Find a column").fill("n 1999")
    expect(widget.locator(".cl-columns li")).to_have_count(11)
    widget.get_by_label("Column 19995").check()
    notebook.until("w.columns == [19995]")
    button(widget, "All").click()
    notebook.until("len(w.columns) == 11")
    widget.get_by_label("Colour").fill("Column 777")
    expect(widget.locator(".cl-toolbar datalist option")).to_have_count(11)
    notebook.page.keyboard.press("Enter")
    expect(widget.locator(".cl-legend-title")).to_have_text("Column 777")
