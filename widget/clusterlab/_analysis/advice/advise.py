"""Everything that a run has to warn of, as findings: of the table, of the distance and of the result."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from clusterlab._analysis.advice.findings import Evidence, find
from clusterlab._analysis.advice.findings.tiny_clusters import are_tiny
from clusterlab._analysis.advice.suggestions import find_better
from clusterlab._analysis.choose.contest import rank_all
from clusterlab._analysis.choose.counts import advise_counts
from clusterlab._analysis.core.clustering import Clustering
from clusterlab._analysis.core.measured import is_offered, needed_settings
from clusterlab._analysis.core.space import FittedSpace
from clusterlab._analysis.core.stages import if_ready, stage
from clusterlab._analysis.run import Run
from clusterlab._findings import MISLEADING, MISREAD, NOTE, WORTH_A_LOOK, Finding, ranked
from clusterlab._methods.distance_matrices import looks_like_distances
from clusterlab._methods.distances import PRECOMPUTED
from clusterlab._model.predictors import NearestCenter
from clusterlab._tables.wording import count

MOSTLY_NOISE = 0.5


def advise(run: Run) -> list[Finding]:
    if run.outcome.error:
        return []
    better = if_ready(lambda: find_better(run))  # It takes long, and the others do not wait for it.
    findings = [*_of_table(run.space, run.clustering), *run.clustering.findings, *_of_count(run)]
    if not any(each.gravity >= MISLEADING and each.remedy for each in findings):  # That names the cause.
        findings += _of_one_large_cluster(run)
    if better:  # It comes after other remedies, since a search also finds the groups that a fault makes.
        warnings = (each.gravity for each in findings if each.remedy and each.gravity > NOTE)
        findings.append(replace(better, gravity=min([better.gravity, *warnings])))
    else:
        findings += _of_no_structure(run)
    if run.state.space.set_aside:
        text = f"You have set {count(len(run.state.space.set_aside), 'row')} aside."
        findings.append(Finding("rows set aside", text, NOTE, "Bring back", {"set_aside": None}))
    return ranked(findings)


@stage("Checking the table")
def _of_table(space: FittedSpace, clustering: Clustering) -> list[Finding]:
    prepared = space.prepared
    if space.measured.given is not None:
        return []
    if space.n_rows == len(prepared.features) and looks_like_distances(prepared.original_rows(slice(None))):
        text = "The data looks like a matrix of distances, but its rows are clustered as points."
        remedy = "Use as distances" if is_offered(PRECOMPUTED, space.prepared, space.source) else None
        return [
            Finding(
                "distance matrix",
                text,
                MISREAD,
                remedy,
                {"metric": PRECOMPUTED.name, **needed_settings(PRECOMPUTED)},
            )
        ]
    settings: dict[str, Any] = vars(space.settled) | {"columns": [column.key for column in prepared.columns]}
    return [*find(Evidence(space.source, prepared, settings, clustering.labels)), *space.measured.done]


def _of_no_structure(run: Run) -> Iterator[Finding]:
    plan, n_shown = run.plan, run.clustering.count
    if run.state.edits or n_shown < 2:
        return
    shown = f"so {n_shown} clusters are shown as a starting point."
    if plan.searches and not rank_all(run.space).has_groups:
        yield Finding("no structure", f"No clear cluster structure was found, {shown}", WORTH_A_LOOK)
    elif plan.chosen.count == "auto" and advise_counts(run.space, plan.chosen).suggested == 1:
        text = f"No clear cluster structure was found by {plan.title}, {shown}"
        yield Finding("no structure", text, WORTH_A_LOOK)


def _of_one_large_cluster(run: Run) -> Iterator[Finding]:
    """Rows that are not remote are not worth setting aside, since the next few would take their place."""
    sizes = run.clustering.sizes
    is_tiny = are_tiny(sizes, run.space.n_rows)
    if run.state.edits or run.plan.clusterer.keeps_numbers or not is_tiny.any() or (~is_tiny).sum() != 1:
        return
    others = "the other is" if len(sizes) == 2 else f"the other {len(sizes) - 1} are"
    yield Finding(
        "one large cluster",
        f"One cluster has {sizes.max():,} rows, and {others} tiny, with {count(sizes[is_tiny].sum(), 'row')}"
        f"{' in all' if len(sizes) > 2 else ''}. Try more clusters or another method.",
        MISLEADING,
    )


def _of_count(run: Run) -> Iterator[Finding]:
    if run.state.edits:  # Then the number of clusters is the user's own doing.
        return
    title, clustering, asked = run.outcome.title, run.clustering, run.plan.clusterer.count
    found = clustering.count
    if not found and not clustering.findings:
        text = f"{title} found no clusters: every row is noise. Try other values of its parameters."
        yield Finding("no clusters", text, MISREAD)
    elif (
        found
        and (noise := 1 - clustering.sizes.sum() / run.space.n_rows) > MOSTLY_NOISE
        and not run.plan.clusterer.keeps_numbers
    ):
        text = f"{title} leaves {noise:.0%} of the rows as noise, so its clusters describe only the rest."
        yield Finding("mostly noise", text, WORTH_A_LOOK)
    if found and isinstance(asked, int) and found < asked:
        # A method with a rule of its own for new rows may also drop a cluster by that rule.
        is_forced = (clustering.trace and isinstance(clustering.predictor, NearestCenter)) or clustering.tree
        cause = "The distinct rows allow" if is_forced else f"{title} found"
        yield Finding(
            "fewer clusters", f"{cause} only {found} of the {asked} clusters asked for.", MISLEADING
        )
