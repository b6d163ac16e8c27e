"""A mixture's playback, and the switch between maps."""

import numpy as np
from playwright.sync_api import expect

from tests.browser import acts
from tests.browser.acts import area, button, picture

# Presses a button and films 20 frames, on a clock that a busy machine cannot hurry.
FILM = """async (button) => {
    const area = button.closest(".clusterlab").querySelector("[data-panel=scatter] .cl-area");
    const [frames, start] = [[], performance.now()];
    performance.now = () => start + 70 * frames.length;
    button.click();
    while (frames.length < 20) {
        await new Promise(requestAnimationFrame);
        const points = area.querySelectorAll("canvas")[1].toDataURL().length;
        frames.push([area.querySelector("ellipse")?.getAttribute("transform"), points]);
    }
    delete performance.now;
    return frames }"""


def film(widget, name):
    """How many different ellipses, and pictures of the points, follow the press of a button."""
    return [len(set(each)) for each in zip(*button(widget, name).evaluate(FILM), strict=True)]


def test_a_mixture_plays_and_its_points_glide_to_a_map_that_can_be_brushed(notebook):
    widget = notebook.show("w = cl.ClusterExplorer(cl.datasets.penguins(), 3, method='mixture')\nw")
    scatter, caption = widget.locator("[data-panel=scatter]"), widget.locator(".cl-caption")
    expect(scatter.locator("ellipse")).to_have_count(3)
    expect(scatter).to_contain_text("Fainter rows are less certain")
    likelihood = notebook.ask("cl.mixture(w._session.run.space.matrix, 3).log_likelihood")
    expect(caption).to_contain_text(f"converged. Mean log-likelihood \u2212{-likelihood:.3f}")
    notebook.set_motion(True)
    n_ellipses, n_pictures = film(widget, "Play")
    assert n_ellipses > 3
    assert n_pictures > 1
    button(widget, "Last step").click()
    expect(caption).to_contain_text("converged")
    on_pca, centers = picture(widget, "scatter"), acts.center_places(widget)

    button(widget, "Neighbours").click()
    notebook.do("w.wait()")
    expect(scatter).to_contain_text(f"Keeps {notebook.ask('''w._slow_map['kept']'''):.0%} of each row's 10")
    expect(scatter.locator("ellipse")).to_have_count(0)
    acts.expect_clusters(widget, 3)
    acts.lasso_left_half(widget)
    notebook.until("len(w.selection)")
    rows, across = (
        notebook.ask("w._session.run.space.prepared.rows"),
        notebook.ask("w._session.run.plan.map.layout.points[0]"),
    )
    is_selected = np.isin(rows, notebook.ask("w.selection"))
    assert max(np.compress(is_selected, across)) < 0.01 > -min(np.compress(~is_selected, across))

    area(widget, "scatter").press("Escape")
    assert film(widget, "PCA")[1] > 5
    assert (picture(widget, "scatter"), acts.center_places(widget)) == (on_pca, centers)
    notebook.set_motion(False)
    button(widget, "Neighbours").click()
    expect(scatter.locator(".cl-title")).to_have_text("Neighbour map")
    assert film(widget, "PCA")[1] == 1
