"""Every control of the explorer, found on the page so that none is forgotten, in each state of its Python.

js/test/grid.test.ts does the same for the gestures in the plots.
"""

import pytest
from playwright.sync_api import expect

import clusterlab as cl
from tests.browser import acts
from tests.browser.acts import button
from tests.browser.jupyter import Notebook, WatchedPage

EXPLORER = "cl.ClusterExplorer(cl.datasets.penguins()[::3], 5, transform={'body_mass_g': 'log'})"
NARROW = 380
PARTS = {
    ":scope > :is(.cl-toolbar, .cl-summary, .cl-trust), .cl-grid": None,
    ".cl-sheet": ":is(.cl-toolbar, .cl-summary) > [aria-expanded], .cl-toolbar-end > [aria-expanded]",
    ".cl-drawer": ".cl-tab",
}
"""The parts that hold controls, and the buttons that each open one of their contents."""

# Of buttons that do the same to each cluster or column, only the first is pressed.
_TRY_ALL = """async (root, [part, presses]) => {
  const faults = [], tried = new Set(), pause = (ms) => new Promise((done) => setTimeout(done, ms));
  const nameOf = (control) => (control.ariaLabel ?? control.textContent).trim();
  const kindOf = (control) => control.closest(".cl-offer, .cl-legend, td, th")?.className
    ?? nameOf(control).replace(/[\\d,]+|“.*”/g, "");
  const look = () => root.outerHTML + [...root.querySelectorAll("canvas")].map((each) => each.toDataURL());
  const next = () => [...root.querySelectorAll(part)]
    .flatMap((each) => [...each.querySelectorAll("button, select, input, [role=button], [role=slider]")])
    .find((control) => control.checkVisibility() && !tried.has(kindOf(control)));

  for (let control; (control = next()); ) {
    tried.add(kindOf(control));
    const name = nameOf(control), box = control.getBoundingClientRect(), frame = root.getBoundingClientRect();
    const isOutside = box.left < frame.left - 1 || box.right > frame.right + 1;
    if (isOutside && !control.closest(".cl-scroll, .cl-heatmap")) faults.push(`out of reach: ${name}`);
    if (control.disabled || control.readOnly || control.ariaDisabled) {
      if (!control.closest("[title]") && !control.querySelector("title")) faults.push(`off, unsaid: ${name}`);
      continue;
    }
    const leavesThePage = /^(SVG|PNG|Copy|Fill the screen)/.test(name);
    const isChosen = control.ariaPressed === "true", opens = control.ariaExpanded !== null;
    if (!presses || !control.matches("button") || leavesThePage || isChosen) continue;
    const before = look();
    control.click();
    let waited = 0;
    do await pause(20); while (look() === before && ++waited < 250);
    if (waited === 250) faults.push(`dead: ${name}`);
    if (opens && control.closest(".cl-toolbar, .cl-summary")) control.click();
    await window.settled?.();
    const said = root.querySelector(".cl-error")?.textContent ?? "";
    if (/try again|failed|understood/.test(said)) faults.push(`${name}: ${said}`);
  }
  return [tried.size, faults];
}"""


def try_all(widget, *, presses, settle=lambda: None):
    n_tried, faults = 0, []
    for part, opener in PARTS.items():
        for at in range(widget.locator(opener).count() if opener else 1):
            if opener and widget.locator(opener).nth(at).get_attribute("aria-expanded") == "false":
                widget.locator(opener).nth(at).click()
            widget.locator(".cl-tab").first.press("Escape")  # A button that selects must have work to do.
            settle()
            count, found = widget.evaluate(_TRY_ALL, [part, presses])
            n_tried, faults = n_tried + count, faults + found
    assert n_tried > 50
    assert widget.evaluate("(root) => root.scrollWidth <= root.clientWidth")
    assert not faults


@pytest.mark.parametrize("width", [1100, NARROW])
def test_in_a_saved_page_each_acts_or_says_why_not(browser, tmp_path, width):
    w = eval(EXPLORER, {"cl": cl})
    w.save_html(path := tmp_path / "page.html")
    w.close()
    saved = WatchedPage(browser, path.as_uri(), offline=True, width=width)
    saved.page.goto(path.as_uri())
    widget = saved.page.locator(".clusterlab")
    acts.expect_clusters(widget, 5)
    try_all(widget, presses=True)
    assert not saved.errors
    saved.close()


def test_live_in_a_narrow_window_then_stopped_then_with_no_kernel(browser, server):
    notebook = Notebook(browser, server)
    widget = notebook.show(f"w = {EXPLORER}\nw")
    widget.evaluate(f"(root) => {{ root.style.width = '{NARROW}px' }}")

    def settle():
        notebook.do("w.wait()")
        expect(widget.locator("[data-busy]")).to_have_count(0)

    notebook.page.evaluate(
        """() => { const panel = [...jupyterapp.shell.widgets("main")].find((each) => each.sessionContext);
        const { kernel } = panel.sessionContext.session;
        window.settled = async () => {
            await kernel.requestExecute({ code: "w.wait()" }).done;
            await new Promise((done) => setTimeout(done, 50)) } }"""
    )
    try_all(widget, presses=True, settle=settle)

    notebook.page.evaluate("delete window.settled")
    notebook.do("w.tool = None; w.method = 'kmeans'; w.n_init = 1_000_000")
    button(widget, "Stop").click()
    expect(button(widget, "Resume")).to_be_visible()
    try_all(widget, presses=False)

    notebook.js("await panel.sessionContext.restartKernel()")
    expect(widget.get_by_role("status")).to_contain_text("The kernel has gone")
    try_all(widget, presses=True)
    assert not notebook.errors
    notebook.close()
