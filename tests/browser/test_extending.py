"""The recipes of docs/architecture.md, followed to the letter on a copy of the project."""

import shutil
import subprocess

from playwright.sync_api import expect

from tests.browser.acts import button
from tests.browser.jupyter import WatchedPage
from tests.recipes import ROOT, copy_project, follow, manuals_blocks

USE = """
import numpy as np
import clusterlab as cl
from tests.widgets.requests import click, open_panels, send

data = cl.datasets.penguins()
w = cl.ClusterExplorer(data, 3, method="slices").wait()
assert w._sizes is None
assert click(w, reach=2.5) is None
assert "Reach was not changed" in click(w, reach=-1)
scores = w.to_frame().pc1
assert ((w.labels_ < 0) == ~(scores.abs() < 2.5)).all()
assert w.n_clusters_ == 3

w.names = {2: "Large"}
open_panels(w, "compare", "sizes")
assert w._sizes == np.bincount(w.labels_ + 1)[1:].tolist()
send(w, "pin_run", run=w._trace["run"])
assert w._comparison["table"].n_disputed == 0
assert w._comparison["table"].levels == ("Pinned 0", "Pinned 1", "Large", "Noise")
w.method = "kmeans"
assert set(w.to_frame().query("cluster_name == 'Large'").species) == {"Gentoo"}
send(w, "compare_with", against="slices")
assert "Slices 2" in w._comparison["table"].levels
w.undo(), w.undo()

rebuilt = {"data": data}
exec(w.to_code(), rebuilt)
assert rebuilt["w"].to_frame().equals(w.to_frame())
assert w.profile().name.tolist() == ["Cluster 0", "Cluster 1", "Large"]
assert len(w.predict(data)) == len(data)
for panel in ("scatter", "silhouette", "dendrogram", "sweep"):
    w.save_figure(f"{panel}.svg", panel)
assert "Large" in open("scatter.svg").read()
w.save_html("page.html")
assert cl.linkage([[1, 1], [3, 1]], "single", metric="canberra")[0, 2] == 0.5
print(w._sizes[2])
"""


def test_a_new_method_and_a_new_panel_work_with_everything(tmp_path, browser):
    in_copy = copy_project(tmp_path, "widget", "js", "scripts")
    (tmp_path / "js/node_modules").symlink_to(ROOT / "js/node_modules")
    blocks = manuals_blocks()
    follow(blocks, tmp_path)
    assert [language for language, _, _ in blocks] == [
        "py",
        "diff",
        "py",
        "diff",
        "py",
        "diff",
        "tsx",
        "diff",
    ]

    in_copy("import runpy; runpy.run_path('scripts/contract.py', run_name='__main__')")
    subprocess.check_call([shutil.which("npx"), "tsc"], cwd=tmp_path / "js")
    subprocess.check_call([shutil.which("npm"), "run", "build"], cwd=tmp_path / "js")
    n_large = int(in_copy(USE))

    saved = WatchedPage(browser, (tmp_path / "page.html").as_uri(), offline=True)
    saved.page.goto((tmp_path / "page.html").as_uri())
    expect(saved.page.get_by_label("Method", exact=True)).to_have_value("slices")
    expect(saved.page.get_by_label("Reach")).to_have_value("2.5")
    button(saved.page, "Sizes").click()
    expect(saved.page.locator(".cl-drawer")).to_contain_text(f"Large: {n_large}")
    assert not saved.errors
    saved.close()
