"""A report for people who have never seen the widget: one HTML file with no script, which prints well."""

import base64
from dataclasses import replace
from html import escape
from importlib.resources import files
from io import BytesIO

import numpy as np

from clusterlab._analysis.clusterers.given import GivenLabels
from clusterlab._analysis.core.heatmap_choices import HeatmapChoices
from clusterlab._analysis.document.code.writing import write_code
from clusterlab._analysis.document.remaking import settle
from clusterlab._analysis.run import Run, first_run
from clusterlab._model.summaries import FEWEST_ROWS
from clusterlab._tables.wording import count
from clusterlab._widgets.export import figures
from clusterlab._widgets.export.figures.content import Content
from clusterlab._widgets.export.report.method import describe_method
from clusterlab._widgets.export.report.segments import with_offered_names, write_segments

_PAGE = """<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<link rel="icon" href="data:,">
<title>{title}</title>
<style>
{styles}</style>
</head>
<body>
<h1>{title}</h1>
{segments}
<h2>Map</h2>
<figure>{map}<figcaption>{map_caption}</figcaption></figure>
<h2>Heatmap</h2>
<figure>{heatmap}<figcaption>How far each segment's mean lies above (red) or below (blue) that of all rows.
</figcaption></figure>
<h2>Method</h2>
<p>{method}</p>
<h2>Code</h2>
<pre>{code}</pre>
</body>
</html>
"""


def write_report(run: Run, title: str | None = None, examples: bool = False) -> str:
    """With ``examples``, each segment names or quotes a few typical rows."""
    if not isinstance(title, str | None):
        raise TypeError(f"title must be text, not {title!r}.")
    if not run.clustering.count:
        raise ValueError("There are no clusters to report: every row is noise.")
    # What the user was looking at may single out rows.
    plain = with_offered_names(run).having(color_by=None, selection=None, heatmap=HeatmapChoices())
    content = replace(figures.content_of(plain), title="")
    layout = plain.plan.map.layout
    caution = "" if layout.is_linear else " Near dots are alike, but the gaps between islands mean little."
    return (
        _PAGE.format(
            title=escape(
                title or f"{count(run.clustering.count, 'segment')} of {count(run.space.n_rows, 'row')}"
            ),
            styles=files(__name__).joinpath("report.css").read_text("utf-8"),
            segments=write_segments(plain, examples),
            map=_picture(content, "scatter", "The rows as dots, coloured by segment"),
            map_caption=f"Each dot is a row, drawn so that similar rows lie close.{caution}",
            heatmap=_picture(
                content if examples else _without_small(content),
                "heatmap",
                "A heatmap of the segments' means",
            ),
            method=escape(describe_method(run)),
            code=escape(write_code(run, lists_ids=examples)),
        )
        .encode(errors="replace")
        .decode()
    )


def _without_small(content: Content) -> Content:
    """The means of very few rows would give them away, so those are set aside."""
    run = content.run
    labels, sizes = run.outcome.labels, run.clustering.sizes
    if len(kept := np.flatnonzero(sizes >= FEWEST_ROWS)) in (0, len(sizes)):
        return content
    is_small = np.isin(run.clustering.labels, kept, invert=True) & (run.clustering.labels >= 0)
    aside = tuple(sorted({*(run.space.chosen.set_aside or ()), *run.space.prepared.rows[is_small].tolist()}))
    rest = first_run(
        replace(run.state, space=replace(run.space.settled, set_aside=aside), edits=()).changed(
            _given(labels)
        )
    )
    names = [content.names[at] for at in kept]
    is_selected = np.ones(rest.space.n_rows, bool)
    return Content(settle(rest), content.colors[[*kept, -1]], names, is_selected, kept.tolist(), "")


def _given(labels: np.ndarray) -> dict[str, object]:
    levels = [*map(str, range(labels.max() + 1))]
    return {"method": "labels", "labels": GivenLabels(labels, labels, levels), "n_clusters": "auto"}


def _picture(content: Content, panel: str, description: str) -> str:
    """Its dots are pixels, so that no row's exact place can be read from the file."""
    figures.save(file := BytesIO(), panel, content, ".svg", is_rasterized=True)
    encoded = base64.b64encode(file.getvalue()).decode()
    return f'<img alt="{description}" src="data:image/svg+xml;base64,{encoded}">'
