"""A paragraph of method that could go in a paper."""

from collections import defaultdict
from collections.abc import Iterator

import numpy as np

from clusterlab._analysis import editing
from clusterlab._analysis.core.limits import FOR_EVERY_ROW
from clusterlab._analysis.document.session.work import RELEASE
from clusterlab._analysis.run import Run
from clusterlab._tables.prepare.transforms import TRANSFORMS
from clusterlab._tables.wording import count

_MOST_NAMED = 30
_SCALINGS = {
    "standard": "Columns were standardised to a mean of 0 and a standard deviation of 1.",
    "robust": "Columns were centred on their medians and divided by a robust spread.",
    "unit-rows": "Each row was scaled to a length of 1.",
}


def describe_method(run: Run) -> str:
    return " ".join([*_preparation(run), *_clustering(run), *_judgement(run)])


def _preparation(run: Run) -> Iterator[str]:
    space, prepared = run.space, run.space.prepared
    if space.measured.given is not None:
        yield f"We clustered {count(space.n_rows, 'row')} by the distances that were given for them."
        return
    is_named = space.source.header.names is not None and len(prepared.positions) <= _MOST_NAMED
    columns = f": {_listed([column.label for column in prepared.columns])}" if is_named else ""
    yield f"We clustered {count(space.n_rows, 'row')} on {count(len(prepared.positions), 'column')}{columns}."
    if space.source.is_sampled:
        yield f"They are a uniform sample of {space.source.n_rows_in_full:,}."
    if n_aside := space.source.n_rows - space.n_rows:
        n_chosen = len(space.chosen.set_aside or ())
        causes = ["by choice"] * bool(n_chosen) + ["for missing or unusable values"] * (n_aside > n_chosen)
        yield f"We left out {count(n_aside, 'further row')}, {' or '.join(causes)}."
    if prepared.recipe.fills is not None and space.source.find_gaps(prepared.positions):
        yield "Gaps were filled with their column's median."
    transformed = defaultdict(list)
    for feature in prepared.features if prepared.recipe.steps.curves else ():
        transformed[feature.transform].append(feature.label)
    for transform, labels in transformed.items():
        if transform:
            which = _listed(labels) if len(labels) <= _MOST_NAMED else count(len(labels), "column")
            yield f"We took {TRANSFORMS[transform].phrase} of {which}."
    yield from filter(None, [_SCALINGS.get(prepared.scale)])
    if prepared.recipe.encoding.categories:
        yield "Each level of a category entered as an indicator."
    if space.measured.recipe.batch:
        yield f"The means of the batches in {space.chosen.batch} were made equal."
    if space.measured.recipe.components:
        yield f"We kept the first {count(space.width, 'principal component')}."


def _clustering(run: Run) -> Iterator[str]:
    plan, own = run.plan, run.clustering.unedited or run.clustering
    if plan.clusterer.keeps_numbers:
        yield f"The {count(own.count, 'cluster')} were given, and not found here."
    else:
        chosen = (
            "The method and the number were"
            if plan.searches
            else "The number was" * (plan.chosen.count == "auto")
        )
        found = count(own.count, "cluster")
        yield f"{plan.clusterer.full_subject}, under {run.space.distance.label} distance, gave {found}."
        yield from (note.replace(FOR_EVERY_ROW, "").strip() for note in own.notes)
        yield from [f"{chosen} chosen automatically, from the data alone."] if chosen else []
    if edits := editing.by_hand(run.state.edits):
        done = _listed([edit.phrase for edit in edits])
        yield f"By hand we then {done}, which left {run.clustering.count}."
    if edits != run.state.edits:
        yield "Rows kept the clusters that they had in an earlier analysis."
    if grouping := run.grouping:
        how = (
            "by hand" if len(run.state.groups) == run.state.n_groups else "by Ward's method on their centres"
        )
        how = "by a higher cut of their tree" if grouping.is_cut else how
        yield f"The clusters were put in {count(grouping.count, 'group')} {how}."


def _judgement(run: Run) -> Iterator[str]:
    if not np.isnan(mean := run.silhouettes.mean):
        yield f"The mean silhouette is {mean:.2f}."
    yield (
        "A cluster is called distinct if the density of rows falls between it and its closest neighbour by "
        "at least three standard errors. Otherwise it is a slice if it comes back in random halves of the "
        "rows, and unstable if not. Columns are ranked by Somers' D against all other rows, and their "
        f"figures are in the table's own units. The analysis used clusterlab {RELEASE}."
    )


def _listed(texts: list[str]) -> str:
    return " and ".join(filter(None, [", ".join(texts[:-1]), *texts[-1:]]))
