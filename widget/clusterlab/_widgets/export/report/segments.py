"""The report's segments: a table of them all, and then what sets each apart."""

from collections.abc import Iterator
from html import escape

from matplotlib.colors import to_hex

from clusterlab._analysis.advice.trust import trust_of
from clusterlab._analysis.describe.differences import Marker
from clusterlab._analysis.describe.digits import percent_text
from clusterlab._analysis.describe.profile import Profile, profile_clusters
from clusterlab._analysis.run import Run
from clusterlab._model.summaries import FEWEST_ROWS
from clusterlab._tables.wording import count
from clusterlab._widgets.export.figures.palette import cluster_colors

_MARKERS = 5
_VERDICTS = {
    "distinct": ("Distinct", "a real group: the rows thin out between it and its neighbours"),
    "slice": ("Slice", "a repeatable part of a continuum, whose border is a convenience"),
    "unstable": ("Unstable", "a part that changes when the rows are resampled, so do not rely on it"),
}


def write_segments(run: Run, examples: bool) -> str:
    profiles, verdicts = profile_clusters(run.space, run.clustering, run.silhouettes), trust_of(run).verdicts
    colors, grouping = [*map(to_hex, cluster_colors(run.colors))], run.grouping
    names = [escape(_name(run, at)) for at in range(len(profiles))]
    groups = [escape(text) for text in grouping.texts("Group {}")] if grouping else []
    of_clusters = grouping.of_clusters.tolist() if grouping else [0] * len(profiles)
    order = sorted(range(len(profiles)), key=lambda at: (of_clusters[at], -profiles[at].size))

    lines = [
        f"<p>{_opening(run)}</p>",
        "<table>",
        _row("th", ["Segment", *["Group"] * bool(groups), "Trust"], ["Rows", "Share"]),
    ]
    for at in order:
        swatch = f'<span class="swatch" style="background: {colors[at]}"></span>'
        texts = [swatch + names[at], *groups[of_clusters[at] :][:1], _VERDICTS[verdicts[at]][0]]
        lines.append(_row("td", texts, [f"{profiles[at].size:,}", percent_text(profiles[at].share)]))
    key = (
        f"<b>{word}</b> is {meaning}."
        for verdict, (word, meaning) in _VERDICTS.items()
        if verdict in verdicts
    )
    lines += ["</table>", f'<p class="note">{" ".join(key)}</p>', "<h2>What sets each apart</h2>"]
    for at in order:
        size = f"{count(profiles[at].size, 'row')} ({percent_text(profiles[at].share)})"
        facts = " · ".join([*groups[of_clusters[at] :][:1], size, _VERDICTS[verdicts[at]][0]])
        lines += [
            f'<section style="border-color: {colors[at]}">',
            f"<h3>{names[at]}</h3>",
            f'<p class="note">{facts}</p>',
        ]
        lines += [*_describe(profiles[at], examples), "</section>"]
    return "\n".join(lines)


def with_offered_names(run: Run) -> Run:
    """A reader needs a name for each segment, and the same one in the text and the figures."""
    profiles = profile_clusters(run.space, run.clustering, run.silhouettes)
    offers = {at: each.offer for at, each in enumerate(profiles) if each.size >= FEWEST_ROWS}
    texts = {at: offer[0].upper() + offer[1:] for at, offer in offers.items() if offer}
    return run.renaming(dict(sorted((texts | run.naming.texts).items())))


def _name(run: Run, cluster: int) -> str:
    """With its number, by which the figures know it."""
    return f"{cluster}. {text}" if (text := run.naming.texts.get(cluster)) else f"Cluster {cluster}"


def _opening(run: Run) -> str:
    n_rows, n_clustered = run.space.source.n_rows, int(run.clustering.sizes.sum())
    groups = f", in {count(run.grouping.count, 'group')}" if run.grouping else ""
    text = f"Rows that are alike form {count(run.clustering.count, 'segment')}{groups}."
    n_noise, n_aside = run.space.n_rows - n_clustered, n_rows - run.space.n_rows
    others = [f"{n_noise:,} fit none"] * bool(n_noise) + [f"{n_aside:,} were left out"] * bool(n_aside)
    return f"{text} Of the table's {count(n_rows, 'row')}, {' and '.join(others) or 'each is in one'}."


def _describe(profile: Profile, examples: bool) -> Iterator[str]:
    if profile.size < FEWEST_ROWS and not examples:
        yield "<p>It has too few rows to describe without giving them away.</p>"
        return
    for keywords in profile.keywords:
        yield f"<p>Words in {escape(keywords.column)}: <b>{escape(', '.join(keywords.words))}</b></p>"
    if rule := profile.rule:
        covered, right, text = map(escape, (*rule.shown, rule.text))
        yield f"<p>Rule: <b>{text}</b>. {covered} of its rows meet it; {right} that meet it are here.</p>"
    if markers := profile.distinctions[:_MARKERS]:
        yield f"<table>{_row('th', ['Column'], ['Here', 'All others'])}"
        yield from (_row("td", [_subject(marker)], [*map(escape, marker.shown)]) for marker in markers)
        yield "</table>"
    elif not profile.keywords:
        yield "<p>No column on its own sets these rows apart.</p>"
    if examples:
        yield from (
            f'<p class="note">For example: {escape(row.text or row.name)}</p>' for row in profile.typical
        )


def _subject(marker: Marker) -> str:
    label = escape(marker.column if marker.level is None else f"{marker.column}: {marker.level}")
    return f'{label} <span class="note">({"share" if marker.measure == "rate" else marker.measure})</span>'


def _row(tag: str, texts: list[str], numbers: list[str]) -> str:
    """The cells are HTML already."""
    cells = [f"<{tag}>{text}</{tag}>" for text in texts] + [
        f'<{tag} class="number">{n}</{tag}>' for n in numbers
    ]
    return f"<tr>{''.join(cells)}</tr>"
