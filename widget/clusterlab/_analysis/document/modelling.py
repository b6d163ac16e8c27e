"""From a run to the model that labels new rows."""

from collections.abc import Collection, Iterator
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from clusterlab._analysis.core.clustering import Clustering
from clusterlab._analysis.core.space import FittedSpace, sample_rows
from clusterlab._analysis.core.stages import stage
from clusterlab._analysis.run import Run
from clusterlab._methods.distances import DISTANCES, EUCLIDEAN, Distance
from clusterlab._methods.kmeans import nearest_centers
from clusterlab._model.checking.baseline import Baseline, measure_baseline
from clusterlab._model.file import Content
from clusterlab._model.forks import Follow, follow_edits
from clusterlab._model.model import Model
from clusterlab._model.predictors import NearestByDistances, NearestCenter, SavedPredictor
from clusterlab._model.sampling import follow_shapes
from clusterlab._model.summaries import FEWEST_ROWS, summarise
from clusterlab._tables import SCALINGS
from clusterlab._tables.prepare.recipe import Recipe
from clusterlab._tables.prepare.transforms.log import Logs
from clusterlab._tables.prepare.transforms.rank import Ranks
from clusterlab._tables.wording import LISTED, count, listing, quote, quoted_listing

_TRIED_ROWS = 20_000
"""Enough to know the share of labels that a model reproduces to a few tenths of a percent."""


def to_model(run: Run, keep_rows: bool) -> Model:
    space, clustering, texts = run.space, run.clustering, run.naming.texts
    names = tuple(texts.get(cluster, str(cluster)) for cluster in range(clustering.count))
    about, recipe, predictor = _build(space, clustering, keep_rows)
    groups = (*run.grouping.of_clusters.tolist(),) if run.grouping else ()
    content = Content(about, run.outcome.title, names, recipe, predictor, (*run.outcome.colors,), groups)
    group_names = (*run.grouping.texts(),) if run.grouping else ()
    return Model(replace(content, group_names=group_names, baseline=_baseline(space, clustering, keep_rows)))


@stage("Building the model")
def _baseline(space: FittedSpace, clustering: Clustering, keep_rows: bool) -> Baseline | None:
    if space.measured.given is not None or space.n_rows < 2 * FEWEST_ROWS:
        return None
    # Sample rows lie at no distance from themselves, so it is the summaries that say how far is far.
    _, recipe, predictor = _build(space, clustering, keep_rows)
    spread = _build(space, clustering, False)[2] if predictor.n_sample_rows else predictor
    sample = space.matrix[sample_rows(space.n_rows, _TRIED_ROWS)]
    return measure_baseline(space.data.source, space.prepared.rows, recipe, spread, sample, clustering.count)


@stage("Building the model")
def _build(space: FittedSpace, clustering: Clustering, keep_rows: bool) -> tuple[str, Recipe, SavedPredictor]:
    recipe, small = compact_recipe(space, keep_rows), np.flatnonzero(clustering.sizes < FEWEST_ROWS).tolist()
    predictor: SavedPredictor
    if space.measured.given is not None:
        predictor = NearestByDistances(clustering.labels, space.prepared.rows)
        return predictor.describe(), recipe, predictor
    if not clustering.count:  # All is noise, which needs no rows to tell.
        predictor = NearestCenter(np.array([-1]), np.zeros((1, space.width)))
    elif keep_rows:
        predictor = _from_rows(space, clustering)
    else:
        predictor = from_summaries(space, clustering.unedited or clustering, clustering.labels, small)
    sentences = [predictor.describe(), _describe_agreement(space, clustering, recipe, predictor)]
    sentences += _describe_exposure(space, predictor, small, keep_rows)
    return " ".join(sentences), recipe, predictor


def from_summaries(
    space: FittedSpace, fitted: Clustering, labels: np.ndarray, exempt: Collection[int] = ()
) -> SavedPredictor:
    """A predictor of labels that were made from a method's. It holds no row but those of exempt labels."""
    follow = partial(summarise, metric=metric_of(space), exempt=exempt)
    own: Any = fitted.predictor and fitted.predictor.renumbered(fitted.numbers)
    # Two sets of small groups of the same rows would give some away by their differences, so there is one.
    if own is None or not _is_summary(space, fitted, np.isin(labels, list(exempt))):
        return follow(space.matrix, labels)
    return own if np.array_equal(labels, fitted.labels) else _edited(space, own, fitted, labels, follow)


def _is_summary(space: FittedSpace, fitted: Clustering, is_exempt: np.ndarray) -> bool:
    """Whether each of the method's own references stands for several rows."""
    assert fitted.predictor is not None
    if fitted.predictor.n_sample_rows:
        return False
    references = fitted.predictor.references
    owners = fitted.labels if len(references) == fitted.count else nearest_centers(space.matrix, references)
    sizes = np.bincount(owners + 1, minlength=len(references) + 1)
    return bool(sizes[1:].all() and is_exempt[sizes[owners + 1] < FEWEST_ROWS].all())


def _from_rows(space: FittedSpace, clustering: Clustering) -> Any:
    follow = partial(follow_shapes, metric=metric_of(space))
    if clustering.predictor:
        return clustering.predictor.renumbered(clustering.numbers)
    if (before := clustering.unedited) is None or not before.count:
        return follow(space.matrix, clustering.labels)
    return _edited(space, _from_rows(space, before), before, clustering.labels, follow)


def _edited(
    space: FittedSpace, earlier: Any, before: Clustering, labels: np.ndarray, follow: Follow
) -> SavedPredictor:
    is_scaled = SCALINGS[space.prepared.scale].fit_columns is not None and not space.distance.row_form
    return follow_edits(earlier, space.matrix, before.labels, labels, follow, is_scaled)


def metric_of(space: FittedSpace) -> Distance:
    """A row form, or the globe, has already made straight lines follow the distance."""
    return (
        EUCLIDEAN
        if space.distance.row_form or space.distance is not DISTANCES[space.distance.name]
        else space.distance
    )


@stage(None)
def compact_recipe(space: FittedSpace, keep_rows: bool) -> Recipe:
    recipe, fewest = space.measured.recipe, 1 if keep_rows else FEWEST_ROWS
    return recipe._replace(steps=recipe.steps.compact(fewest), fills=space.prepared.blurred_fills(fewest))


def _describe_agreement(
    space: FittedSpace, clustering: Clustering, recipe: Recipe, predictor: SavedPredictor
) -> str:
    tried = sample_rows(space.n_rows, _TRIED_ROWS)
    # Prepared anew, since the model's ranks are coarser than the explorer's.
    batches = recipe.batch.read(space.source, space.prepared.rows[tried]) if recipe.batch else None
    rows, kept = recipe.finish(space.prepared.original_rows(tried).copy(), batches)
    n_right = np.count_nonzero(predictor(rows) == clustering.labels[tried][kept])
    share = "all" if n_right == len(tried) else f"{1000 * n_right // len(tried) / 10}%"
    among = "" if len(tried) == space.n_rows else f" of a sample of {len(tried):,} rows"
    return f"It reproduces {share} of the labels{among}."


def _describe_exposure(
    space: FittedSpace, predictor: SavedPredictor, small: list[int], keep_rows: bool
) -> Iterator[str]:
    few = f"fewer than {FEWEST_ROWS} rows"
    if n_held := predictor.n_sample_rows:
        yield f"The model holds {count(n_held, 'sample row')} of the data, so share it as you would those."
    elif small:
        which = (
            f"Cluster {small[0]} has" if len(small) == 1 else f"Clusters {listing([*map(str, small)])} have"
        )
        yield f"{which} {few}, whose values the model can give away."
    elif keep_rows and len(predictor.labels) > len({*predictor.labels.tolist()}) + 1:
        yield f"A centre may stand for {few}, and so give them away."
    if keep_rows and (ranked := [each.label for each in _ranked_features(space)]):
        yield f"It holds single values of {quoted_listing(ranked)}, for their ranks."
    for features, curves in compact_recipe(space, keep_rows).steps.curves:
        if isinstance(curves, Logs) and curves.blurred is not None:
            labels = [quote(space.prepared.features[at].label) for at in features[:LISTED].tolist()]
            yield f"It holds one value each of {listing(labels, len(features))}, for their logs."
    if columns := rare_level_columns(space):
        yield f"It names levels of {quoted_listing(columns)} that {few} have."


def _ranked_features(space: FittedSpace) -> Iterator[Any]:
    for features, curves in space.prepared.recipe.steps.curves:
        if isinstance(curves, Ranks):
            yield from (space.prepared.features[at] for at in features.tolist())


def rare_level_columns(space: FittedSpace) -> list[str]:
    columns = [space.prepared.columns[place] for place in space.prepared.recipe.encoding.categories]
    counts = (
        np.unique(space.source.groups(each)[0][space.prepared.rows], return_counts=True) for each in columns
    )
    return [
        column.label
        for column, (codes, sizes) in zip(columns, counts, strict=True)
        if (sizes[codes >= 0] < FEWEST_ROWS).any()
    ]
