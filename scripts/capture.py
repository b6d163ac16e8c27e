"""Record the README's animation from a real JupyterLab. Run as ``python -m scripts.capture``."""

from io import BytesIO
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw
from playwright.sync_api import Locator, expect

from tests.browser import acts
from tests.browser.jupyter import Notebook, chromium, jupyter_server, settle

TARGET = Path(__file__).parents[1] / "docs/explorer.gif"
FRAME_MS = 80
CELL = """table = cl.datasets.penguins()
table.loc[100, "body_mass_g"] *= 10  # A typing error, for the explorer to find.
w = cl.ClusterExplorer(table)
w"""

Point = tuple[float, float]


class Film:
    def __init__(self, widget: Locator) -> None:
        self.widget, self.mouse = widget, widget.page.mouse
        self.frames: list[Image.Image] = []
        self.durations: list[int] = []
        # A GIF has one size, so the widget is held at its first height, with room for a longer card.
        widget.evaluate("(root) => { root.style.minHeight = `${root.offsetHeight + 16}px` }")
        self.box = widget.bounding_box()
        self.pointer: Point = acts.spot(widget, 0.5, 0.3)

    def shoot(self, milliseconds: int = FRAME_MS) -> None:
        self.still = Image.open(BytesIO(self.widget.page.screenshot(clip=self.box))).convert("RGB")
        self.add_frame(milliseconds)

    def add_frame(self, milliseconds: int) -> None:
        """The last screenshot with the pointer, which screenshots leave out."""
        assert self.box is not None
        frame, at = self.still.copy(), (self.pointer[0] - self.box["x"], self.pointer[1] - self.box["y"])
        ImageDraw.Draw(frame).circle(at, 7, fill="black", outline="white", width=2)
        self.frames.append(frame)
        self.durations.append(milliseconds)

    def travel(self, end: Point) -> None:
        for x, y in np.linspace(self.pointer, end, 10).tolist():
            self.pointer = x, y
            self.add_frame(FRAME_MS // 2)
        self.add_frame(400)

    def click(self, target: Locator) -> None:
        self.travel(acts.spot(target, 0.9, 0.7))
        target.click()
        self.mouse.move(0, 0)

    def drag(self, start: Point, end: Point) -> None:
        self.travel(start)
        self.mouse.move(*start)
        self.mouse.down()
        for x, y in np.linspace(start, end, 8).tolist():
            self.pointer = x, y
            self.mouse.move(x, y)
            self.shoot(2 * FRAME_MS)
        self.mouse.up()
        self.mouse.move(0, 0)

    def save(self, path: Path) -> None:
        # With one palette, each frame need store only what changed.
        some = Image.fromarray(np.vstack([np.asarray(frame) for frame in self.frames[::8]]))
        palette = some.quantize(255, Image.Quantize.FASTOCTREE)
        first, *rest = (frame.quantize(palette=palette, dither=Image.Dither.NONE) for frame in self.frames)
        first.save(path, save_all=True, append_images=rest, duration=self.durations, loop=0)


def record(notebook: Notebook) -> Film:
    widget = notebook.show(CELL)
    cards = widget.locator(".cl-card")
    remedy = acts.button(widget, "Set the row aside")

    def show_result(condition: str, milliseconds: int) -> None:
        notebook.until(condition)
        notebook.do("w.wait()")
        settle(widget)
        expect(widget.locator("[data-stale]")).to_have_count(0)
        film.shoot(milliseconds)

    remedy.wait_for()
    cards.first.wait_for()
    film = Film(widget)
    show_result("True", 2200)

    film.click(remedy)
    show_result("w.set_aside is not None", 1400)

    expect(cards).to_have_count(notebook.ask("w.n_clusters_"))
    film.click(acts.button(widget, "Accept all names"))
    show_result("len(w.names)", 2400)

    bars = acts.area(widget, "silhouette")
    film.drag(acts.spot(bars, 0.8, 0.3), acts.spot(bars, 0.8, 0.62))
    show_result("len(w.selection)", 2000)
    return film


if __name__ == "__main__":
    with chromium() as browser, jupyter_server() as server:
        record(Notebook(browser, server, width=1120, height=1400, reduced_motion="no-preference")).save(
            TARGET
        )
