"""From a run to the model that labels new rows."""

import numpy as np

from clusterlab._analysis.core.clustering import Clustering
from clusterlab._analysis.core.space import FittedSpace
from clusterlab._analysis.core.stages import stage
from clusterlab._analysis.run import Run
from clusterlab._methods.distances import EUCLIDEAN
from clusterlab._model.forks import follow_edits
from clusterlab._model.model import Model
from clusterlab._model.predictors import NearestByDistances, NearestCenter, Predictor
from clusterlab._model.sampling import follow_shapes
from clusterlab._tables import SCALINGS
from clusterlab._tables.prepare.recipe import Recipe


def to_model(run: Run) -> Model:
    space, clustering, texts = run.space, run.clustering, run.naming.texts
    names = tuple(texts.get(cluster, str(cluster)) for cluster in range(clustering.count))
    return Model(run.outcome.title, _compact_recipe(space), _choose_predictor(space, clustering), names)


def _choose_predictor(space: FittedSpace, clustering: Clustering) -> Predictor:
    if space.measured.given is not None:
        return NearestByDistances(clustering.labels, space.prepared.rows)
    if not clustering.count:  # All is noise, which needs no rows to tell.
        return NearestCenter(np.array([-1]), np.zeros((1, space.width)))
    if clustering.predictor:
        return clustering.predictor.renumbered(clustering.numbers)
    return _follow(space, clustering)


@stage("Building the model")
def _follow(space: FittedSpace, clustering: Clustering) -> Predictor:
    # A row form has already made straight lines follow the distance.
    metric = EUCLIDEAN if space.distance.row_form else space.distance
    if (before := clustering.unedited) is None:
        return follow_shapes(space.matrix, clustering.labels, metric)
    is_scaled = SCALINGS[space.prepared.scale].fit_columns is not None and not space.distance.row_form
    earlier = _choose_predictor(space, before)
    return follow_edits(earlier, space.matrix, before.labels, clustering.labels, metric, is_scaled)


@stage(None)
def _compact_recipe(space: FittedSpace) -> Recipe:
    recipe = space.prepared.recipe
    curves = [(features, each.compact()) for features, each in recipe.steps.curves]
    return recipe._replace(steps=recipe.steps._replace(curves=curves))
