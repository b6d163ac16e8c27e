"""The prepared rows cut down to their first principal components, which are found when first needed."""

from typing import Any

import numpy as np

from clusterlab._cached import cached
from clusterlab._methods.inputs import check_integer
from clusterlab._methods.pca import PCAResult, fit_pca
from clusterlab._tables import Prepared, read_source
from clusterlab._tables.prepare.batches import Batches
from clusterlab._tables.prepare.recipe import Components, Recipe, project


class Reduced:
    def __init__(
        self, prepared: Prepared, n_components: Any, row_form: str | None, batches: Batches | None
    ) -> None:
        """With fewer rows or features than ``n_components``, there are only as many components as those."""
        self.width = min(check_integer(n_components, "n_components"), prepared.n_rows, len(prepared.features))
        self._prepared, self._row_form = prepared, row_form
        self._batches = batches and batches.of_rows(prepared.rows)

    @cached
    def scores(self) -> Prepared:
        """It has only the rows that were kept."""
        names = [f"PC{at + 1}" for at in range(self.width)]
        source = read_source(self.project(self._prepared.matrix), names)
        scores = Prepared(source, names, "none", row_form=self._row_form, batches=self._batches)
        if scores.n_rows < source.n_rows:
            raise ValueError("A row has no direction in these components. Take more, or another distance.")
        return scores

    def project(self, rows: Any) -> np.ndarray:
        return project(rows, self._pca.mean, self._pca.components)

    @cached
    def recipe(self) -> Recipe:
        components = Components(self._pca.mean, self._pca.components, self.scores.recipe.steps)
        own = self._prepared.recipe
        return own._replace(components=components, batch=own.batch or self.scores.recipe.batch)

    @cached
    def _pca(self) -> PCAResult:
        return fit_pca(self._prepared.matrix, self.width, n_scores=1)
