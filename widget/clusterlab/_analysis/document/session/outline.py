"""The model inside a session, which says where rows that cannot be recognised belong."""

from dataclasses import dataclass

import numpy as np

from clusterlab._analysis.core.clustering import Clustering
from clusterlab._analysis.core.space import FittedSpace, sample_rows
from clusterlab._analysis.core.stages import stage
from clusterlab._analysis.document.modelling import compact_recipe, from_summaries, rare_level_columns
from clusterlab._methods.inputs import Matrix
from clusterlab._methods.neighbors import nearest_rows
from clusterlab._model.predictors import SavedPredictor
from clusterlab._model.recipe_file import SavedRecipe
from clusterlab._model.summaries import FEWEST_ROWS
from clusterlab._tables import Source

_MEASURED_ROWS, _COVERED, _MARGIN = 2_000, 0.95, 1.5
"""A row is far at half as much again as the distance within which nearly all of a sample lay."""


@dataclass(frozen=True, eq=False)
class Outline:
    preparation: SavedRecipe
    predictor: SavedPredictor
    reach: float

    def place(self, source: Source) -> tuple[np.ndarray, np.ndarray] | None:
        """Each row's cluster, and whether it is far from them all. None if the table cannot be read."""
        try:
            matrix, rows, _ = self.preparation.transform(source)
        except (ValueError, TypeError):
            return None
        labels, is_far = np.full(source.n_rows, -1, np.int16), np.ones(source.n_rows, bool)
        if len(rows):
            labels[rows] = self.predictor(matrix)
            is_far[rows] = _distances(self.predictor, matrix) > self.reach
        return labels, is_far


@stage(None)
def outline_of(space: FittedSpace, clustering: Clustering) -> Outline | None:
    """None where a model would give rows away, or could not read new ones."""
    if space.measured.given is not None or clustering.sizes.sum() < FEWEST_ROWS or rare_level_columns(space):
        return None
    predictor = from_summaries(space, clustering.unedited or clustering, clustering.labels)
    distances = _distances(predictor, space.matrix[sample_rows(space.n_rows, _MEASURED_ROWS)])
    reach = float(f"{_MARGIN * np.quantile(distances, _COVERED):.2g}")  # Rounded, since it is one row's.
    return Outline(compact_recipe(space, False), predictor, reach)


def _distances(predictor: SavedPredictor, rows: Matrix) -> np.ndarray:
    return nearest_rows(predictor.references, rows, 1).distances[:, 0]
