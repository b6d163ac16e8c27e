"""The ways to label prepared rows, by the ``kind`` that a file gives. A file can choose only among these."""

from clusterlab._model.predictors.base import Predictor
from clusterlab._model.predictors.centers import NearestCenter
from clusterlab._model.predictors.components import LikeliestComponent
from clusterlab._model.predictors.distances import NearestByDistances
from clusterlab._model.predictors.rows import NearestRow

PREDICTORS: dict[str, type[Predictor]] = {
    each.kind: each for each in (NearestCenter, LikeliestComponent, NearestRow, NearestByDistances)
}

__all__ = [
    "PREDICTORS",
    "LikeliestComponent",
    "NearestByDistances",
    "NearestCenter",
    "NearestRow",
    "Predictor",
]
