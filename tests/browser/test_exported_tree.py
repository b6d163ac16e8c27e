"""The dendrogram as the Export sheet saves it."""

from xml.etree import ElementTree

from tests.browser.acts import button
from tests.browser.test_analysts_job import download


def test_an_exported_tree_names_every_leaf_in_full_though_the_screen_has_no_room(notebook):
    widget = notebook.show(
        "df = cl.datasets.penguins().dropna().iloc[::2].reset_index(drop=True)\n"
        "df['kind'] = df.species.astype(str) + ' of the Palmer Archipelago'\n"
        "w = cl.ClusterExplorer(df, 3, method='tree')\nw"
    )
    widget.get_by_label("Colour", exact=True).select_option(label="kind")
    notebook.until("w.wait()._leaf_names is not None")
    notebook.run("from scipy.cluster.hierarchy import leaves_list")
    button(widget, "Export").click()
    texts = ElementTree.fromstring(download(widget, "Dendrogram", "SVG")).itertext()
    expected = notebook.ask("df.kind[leaves_list(w.linkage_matrix_)].tolist()")
    assert [text for text in texts if "Palmer" in text] == expected
    assert widget.locator("[data-panel=dendrogram] .cl-area > svg").count() == 1
