"""The explorer's plots as files, drawn by Matplotlib so that no browser is needed."""

import warnings
from collections.abc import Callable
from os import PathLike
from pathlib import Path
from typing import Any

from matplotlib import rc_context, rcParams
from matplotlib.figure import Figure

from clusterlab._methods.inputs import check_choice
from clusterlab._widgets.export.figures import dendrogram, heatmap, scatter, silhouette, sweep
from clusterlab._widgets.export.figures.content import Content, content_of

__all__ = ["check_request", "content_of", "save"]
from clusterlab._widgets.export.figures.fonts import find_fallbacks

PLOTS: dict[str, Callable[[Figure, Content], None]] = {
    "scatter": scatter.draw,
    "silhouette": silhouette.draw,
    "dendrogram": dendrogram.draw,
    "sweep": sweep.draw,
    "heatmap": heatmap.draw,
}
"""By panel. Each draws on an empty figure, which it may resize."""

FORMATS = (".svg", ".png", ".pdf")
_STYLE: Any = {
    "text.parse_math": False,  # A dollar sign in a column's name is a dollar sign.
    "axes.formatter.use_mathtext": False,
    "text.usetex": False,
    "svg.fonttype": "none",
    "pdf.fonttype": 42,  # Publishers refuse the default, Type 3.
    "font.size": 9,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.titlelocation": "left",
}


def check_request(path: str | PathLike[str], panel: str) -> str:
    """Returns the format's suffix."""
    check_choice(panel, "panel", PLOTS)
    if Path(path).suffix.lower() not in FORMATS:
        raise ValueError(f"The path must end in {', '.join(FORMATS)}, but it is {str(path)!r}.")
    return Path(path).suffix.lower()


def save(file: Any, panel: str, content: Content, suffix: str, *, is_rasterized: bool = False) -> str:
    """Returns the characters that came out as boxes, for want of a font."""
    with rc_context(_STYLE), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph|cmr10|Matplotlib currently does not support")
        figure = _draw(panel, content)
        families, lacking = find_fallbacks(figure)
        if families:
            # Type 42 holds only TrueType outlines, which many CJK fonts lack.
            rcParams.update({"font.family": [*rcParams["font.family"], *families], "pdf.fonttype": 3})
            figure = _draw(panel, content)
        for marks in (each for axes in figure.axes if is_rasterized for each in axes.collections):
            marks.set_rasterized(True)
        figure.savefig(file, format=suffix[1:], dpi=200 if is_rasterized else 300)
    return "" if suffix == ".svg" else lacking  # An SVG is shown in its reader's fonts.


def _draw(panel: str, content: Content) -> Figure:
    figure = Figure(figsize=(6.2, 4.8), layout="constrained")
    PLOTS[panel](figure, content)
    return figure
