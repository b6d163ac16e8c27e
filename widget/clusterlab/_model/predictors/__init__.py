"""The ways to label prepared rows. A file can choose only among these."""

from clusterlab._model.predictors.base import Predictor
from clusterlab._model.predictors.centers import NearestCenter
from clusterlab._model.predictors.components import LikeliestComponent
from clusterlab._model.predictors.distances import NearestByDistances
from clusterlab._model.predictors.edited import Edited
from clusterlab._model.predictors.rows import NearestRow

PREDICTORS = (NearestCenter, LikeliestComponent, NearestRow, NearestByDistances, Edited)

__all__ = [
    "PREDICTORS",
    "LikeliestComponent",
    "NearestByDistances",
    "NearestCenter",
    "NearestRow",
    "Predictor",
]
