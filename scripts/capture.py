"""Record the README's animation from a real JupyterLab. Run as ``python -m scripts.capture``."""

from io import BytesIO
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw
from playwright.sync_api import Locator

from tests.browser import acts
from tests.browser.jupyter import Notebook, chromium, jupyter_server, settle

TARGET = Path(__file__).parents[1] / "docs/explorer.gif"
FRAME_MS = 80
SLOW_MOTION = "0.5"
"""Screenshots are slow, so the run is played at this speed and shown faster."""

Point = tuple[float, float]


class Film:
    def __init__(self, widget: Locator) -> None:
        self.widget, self.mouse = widget, widget.page.mouse
        self.frames: list[Image.Image] = []
        self.durations: list[int] = []

    def shoot(self, milliseconds: int = FRAME_MS, pointer: Point | None = None) -> None:
        box = self.widget.bounding_box()
        assert box is not None
        frame = Image.open(BytesIO(self.widget.page.screenshot(clip=box))).convert("RGB")
        if pointer:  # Screenshots leave the pointer out.
            at = pointer[0] - box["x"], pointer[1] - box["y"]
            ImageDraw.Draw(frame).circle(at, 6, fill="black", outline="white", width=2)
        self.frames.append(frame)
        self.durations.append(milliseconds)

    def drag(self, start: Point, end: Point) -> None:
        self.mouse.move(*start)
        self.mouse.down()
        for x, y in np.linspace(start, end, 18).tolist():
            self.mouse.move(x, y)
            self.shoot(pointer=(x, y))
        self.mouse.up()
        self.mouse.move(0, 0)

    def save(self, path: Path) -> None:
        # With one palette, each frame need store only what changed.
        some = Image.fromarray(np.vstack([np.asarray(frame) for frame in self.frames[::8]]))
        palette = some.quantize(255, Image.Quantize.FASTOCTREE)
        first, *rest = (frame.quantize(palette=palette, dither=Image.Dither.NONE) for frame in self.frames)
        first.save(path, save_all=True, append_images=rest, duration=self.durations, loop=0)


def record(notebook: Notebook) -> Film:
    widget = notebook.show("w = cl.ClusterExplorer(cl.datasets.penguins(), 3, init='random')\nw")
    film = Film(widget)
    film.shoot(1500)

    widget.get_by_label("Speed").select_option(SLOW_MOTION)
    acts.button(widget, "Play").click()
    film.mouse.move(0, 0)
    while acts.button(widget, "Pause").count():
        film.shoot(FRAME_MS // 2)
    film.shoot(800)

    tree, bars = acts.area(widget, "dendrogram"), acts.area(widget, "silhouette")
    film.drag(acts.spot(acts.slider(widget, "Cut"), 0.5, 0.5), acts.spot(tree, 0.5, 0.76))
    notebook.until("w.wait().method == 'tree'")
    settle(widget)
    film.shoot(1200)

    film.drag(acts.spot(bars, 0.8, 0.3), acts.spot(bars, 0.8, 0.62))
    film.shoot(1500)
    return film


if __name__ == "__main__":
    with chromium() as browser, jupyter_server() as server:
        record(Notebook(browser, server, width=1120, height=1200)).save(TARGET)
