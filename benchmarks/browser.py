"""The explorer in JupyterLab, 16 columns."""

from pathlib import Path
from statistics import median

from benchmarks import harness
from tests.browser import acts
from tests.browser.jupyter import Notebook, chromium, jupyter_server, settle

ROOT = Path(__file__).parents[1]
ROWS = (1_000, 20_000, 100_000, 1_000_000)
RACED_ROWS = 20_000
NEAR_MUST, FAR_MUST = 30, 25
NEAR = (5, 6, 7, 9, 4)
"""Unvisited values of k within a few steps of 8 or of one another, which the explorer fits when idle."""
FAR = (20, 16, 12)
"""Too many steps apart for that."""

SETUP = f"""import sys; sys.path.append({str(ROOT)!r})
from benchmarks.harness import blobs
from clusterlab._widgets.runtime.wire import pack
for n_rows in (1_000, 30_000, 300_000):  # Loading compiled kernels is no part of any figure.
    cl.ClusterExplorer(blobs(n_rows, 16, 8)[0], 8).wait().close()"""

COUNT_BYTES = """sent, send = [], w._outbox._send
def count_and_send(names):
    sent.extend(len(part) for name in names for part in pack(getattr(w, name)).values())
    send(names)
w._outbox._send = count_and_send"""

PEER = """import matplotlib.pyplot as plt
from sklearn.cluster import KMeans
from sklearn.decomposition import PCA
from sklearn.metrics import silhouette_samples

scores = PCA(2).fit_transform(X)

@ipywidgets.interact(k=ipywidgets.Dropdown(options=range(2, 21), value=8))
def draw(k):
    labels = KMeans(k, random_state=0).fit_predict(X)
    plt.title(f"Mean silhouette {silhouette_samples(X, labels).mean():.3f}")
    plt.scatter(*scores.T, c=labels, s=2)
    plt.show()"""


def report(data):
    titles = (
        "Rows",
        "First picture",
        "Near k",
        "Far k",
        "kB sent",
        "Step frame",
        "Brush frame",
        "Cut frame",
        "Bare frame",
    )
    lines = [harness.table_header(*titles)]
    with chromium() as browser, jupyter_server() as server:
        # With no animation, the scatter shows a run's result as soon as it has it.
        notebook = Notebook(browser, server)
        notebook.page.add_script_tag(path=ROOT / "js/bench/stopwatch.js")
        notebook.do(SETUP)
        for n_rows in ROWS:
            notebook.do(f"X = blobs({n_rows}, 16, 8)[0]")
            _, near, far, *_ = figures = measure_explorer(notebook, n_rows)
            lines.append(harness.table_row(f"{n_rows:,}", *(f"{each:,.1f}" for each in figures)))
            notebook.clear()
            if n_rows == RACED_ROWS:
                race = describe_race(near, far, *measure_peer(notebook))
                notebook.clear()
        assert not notebook.errors, notebook.errors
    return "\n".join([*lines, "", f"Times are in ms. {race}"])


def describe_race(near, far, their_near, their_far):
    def ratio(theirs, ours, must):
        verdict = "" if theirs / ours >= must else harness.MISSED
        return f"{theirs:,.0f} ms, **{theirs / ours:.1f}** times ours where {must} is required{verdict}"

    return (
        f"At {RACED_ROWS:,} rows, `interact` takes {ratio(their_near, near, NEAR_MUST)}, for a near k. "
        f"For a far one it takes {ratio(their_far, far, FAR_MUST)}."
    )


def measure_explorer(notebook, n_rows):
    first = notebook.js(
        """const { content: book, model } = panel;
        model.sharedModel.insertCell(0, { cell_type: "code", source: "w = cl.ClusterExplorer(X, 8)\\nw" });
        book.activeCellIndex = 0;
        return stopwatch.until(
            () => jupyterapp.commands.execute("notebook:run-cell"),
            () => document.querySelector("[data-panel=scatter] .cl-axis"))"""
    )
    widget = notebook.page.locator(".clusterlab")
    rest(notebook, widget)
    far = median(change_k(notebook, widget, k) for k in FAR)
    change_k(notebook, widget, 8)
    notebook.do(COUNT_BYTES)
    near = median(change_k(notebook, widget, k) for k in NEAR)
    kilobytes = notebook.ask("sum(sent)") / len(NEAR) / 1e3

    # Between the first assignment and the last, every frame recolours.
    steps = acts.slider(widget, "Step").evaluate(
        """(slider) => stopwatch.perFrame((frame) => {
            slider.value = frame % 2 ? slider.max : 4;
            slider.dispatchEvent(new Event("input")) })"""
    )
    bars, tree = acts.area(widget, "silhouette"), acts.area(widget, "dendrogram")
    brush = drag_frames(bars, acts.spot(bars, 0.5, 0.1), 0.15, 0.7)
    acts.button(widget, "Clear").click()
    cut = drag_frames(tree, acts.spot(acts.slider(widget, "Cut"), 0.5, 0.5), 0.1, 0.9)
    bare = acts.area(widget, "scatter").evaluate(
        "(area, nPoints) => stopwatch.bareFrames(nPoints, area.clientWidth, area.clientHeight)", n_rows
    )
    return first, near, far, kilobytes, steps, brush, cut, bare


def change_k(notebook, widget, k):
    milliseconds = widget.evaluate(
        """(root, k) => stopwatch.until(
            () => stopwatch.choose(root.querySelector("[aria-label=Clusters]"), k),
            () => root.querySelectorAll(".cl-center").length === k && !root.querySelector("[data-stale]"))""",
        k,
    )
    rest(notebook, widget)
    return milliseconds


def rest(notebook, widget):
    """Pause, as someone who looks at the result would, until the kernel is idle."""
    notebook.do("w.wait()._worker.join()")
    settle(widget)


def drag_frames(area, start, first_share, last_share):
    acts.drag(area.page, start, releases=False)
    milliseconds = area.evaluate(
        "(area, shares) => stopwatch.dragFrames(area, ...shares)", [first_share, last_share]
    )
    area.page.mouse.up()
    return milliseconds


def measure_peer(notebook):
    cell = notebook.run(PEER)
    cell.locator("img").wait_for()
    change = """(cell, k) => {
        const before = cell.querySelector("img").src;
        return stopwatch.until(
            () => stopwatch.choose(cell.querySelector("select"), k),
            () => (cell.querySelector("img")?.src ?? before) !== before) }"""
    return [median(cell.evaluate(change, k) for k in counts) for counts in (NEAR, FAR)]
