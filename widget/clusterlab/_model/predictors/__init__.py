"""The ways to label prepared rows. A file can choose only among these."""

from typing import TypeAlias

from clusterlab._model.predictors.base import Predictor
from clusterlab._model.predictors.centers import NearestCenter
from clusterlab._model.predictors.components import LikeliestComponent
from clusterlab._model.predictors.distances import NearestByDistances
from clusterlab._model.predictors.edited import Edited
from clusterlab._model.predictors.means import NearestMean
from clusterlab._model.predictors.rows import NearestRow

SavedPredictor: TypeAlias = (
    NearestCenter | LikeliestComponent | NearestMean | NearestRow | NearestByDistances | Edited
)

__all__ = [
    "Edited",
    "LikeliestComponent",
    "NearestByDistances",
    "NearestCenter",
    "NearestMean",
    "NearestRow",
    "Predictor",
    "SavedPredictor",
]
