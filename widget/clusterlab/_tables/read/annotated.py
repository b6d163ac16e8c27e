"""AnnData, the single-cell field's container: read one, and write clusters into one. Neither imports it."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from narwhals.dependencies import get_pandas
from scipy import sparse

from clusterlab._tables.read.described import Described
from clusterlab._tables.read.libraries import is_from
from clusterlab._tables.read.source import Source
from clusterlab._tables.wording import count

COMPONENTS = "X_pca"
MAPS = ("X_umap", "X_tsne", "X_draw_graph_fa", "spatial")


def read_cells(cells: Any, read: Callable[..., Source]) -> Source:
    """Its principal components are clustered if it has them, and else its matrix. The rest describes."""
    has_components = COMPONENTS in cells.obsm
    if not has_components and cells.X is None:
        raise ValueError(
            f"The AnnData has neither X nor obsm[{COMPONENTS!r}], so there is nothing to cluster."
        )
    parts = [read(cells.obs)] if cells.obs.shape[1] else []
    if has_components:
        main = read({COMPONENTS: np.asarray(cells.obsm[COMPONENTS])})
        # As in scanpy, genes are read from before they were scaled, where that was kept.
        genes = cells if cells.raw is None else cells.raw
        parts += [] if genes.X is None else [read(_in_memory(genes.X), genes.var_names)]
    else:
        main = read(_in_memory(cells.X), cells.var_names)
        main.holds_cells = True
    main.index = cells.obs_names.copy()
    source = Described(main, parts)
    if name := next((name for name in MAPS if name in cells.obsm and cells.obsm[name].shape[1] > 1), None):
        source.own_map = np.array(np.asarray(cells.obsm[name])[:, :2], np.float64)
    return source


def _in_memory(matrix: Any) -> Any:
    """One that is backed by a file is read. A sparse one stays sparse."""
    if sparse.issparse(matrix):
        return matrix
    return matrix.to_memory() if hasattr(matrix, "to_memory") else np.asarray(matrix)


def annotate(cells: Any, key: str, source: Source, labels: np.ndarray, names: Sequence[str]) -> None:
    """Write a category of the clusters' names, with a gap for label -1. Cells are matched by their names."""
    if not (is_from(cells, "anndata") and hasattr(cells, "obs")):
        raise TypeError(
            f"annotate takes an AnnData, not {type(cells).__name__}. For a table, use to_frame()."
        )
    if not isinstance(key, str) or not key or "/" in key or key in ("_index", cells.obs.index.name):
        raise ValueError(f"key must be a name for a column that an AnnData's file can hold, not {key!r}.")
    own, index = cells.obs_names, source.index
    if index is not None and index.dtype.kind not in "iu" and not index.equals(own):
        places = index.get_indexer(own) if index.is_unique else np.full(1, -1)
        if places.max(initial=-1) < 0:
            raise ValueError(
                "The AnnData's cells cannot be matched by name with the rows that were clustered."
            )
        labels = np.append(labels, -1)[places]
    elif len(own) != len(labels):
        raise ValueError(
            f"The AnnData has {count(len(own), 'cell')}, but {len(labels):,} rows were clustered."
        )
    levels = list(dict.fromkeys(names))
    codes = np.array([*map(levels.index, names), -1])[labels]
    # Files take categories of plain objects in every version, and pandas' own text type only in some.
    cells.obs[key] = get_pandas().Categorical.from_codes(codes, get_pandas().Index(levels, dtype=object))
