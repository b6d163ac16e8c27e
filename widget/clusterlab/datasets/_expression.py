"""A made-up matrix of gene expression."""

from typing import Any

import numpy as np

from clusterlab.datasets._dataset import generator


def expression(*, random_state: int = 0) -> tuple[Any, Any]:
    """Log expression of 2,000 genes (rows) in 48 samples (columns), and each sample's tissue.

    Each tissue raises 40 genes of its own. Each sample also has an overall level, as it would if more or
    less of it had been loaded, which says nothing of its tissue.
    """
    import pandas as pd

    rng = generator(random_state)
    names = np.array(["brain", "kidney", "liver", "lung"])
    tissues = rng.permutation(np.repeat(np.arange(len(names)), 12))
    values = rng.normal(8, 1, (2000, 1)) + rng.normal(0, 0.5, (2000, len(tissues)))
    for tissue, genes in enumerate(rng.choice(2000, (len(names), 40), replace=False)):
        values[np.ix_(genes, tissues == tissue)] += rng.uniform(1.5, 3.5, (len(genes), 1))
    values += rng.normal(0, 0.7, len(tissues))
    samples = [f"S{number:02}" for number in range(1, len(tissues) + 1)]
    matrix = pd.DataFrame(values.round(2), [f"G{number:04}" for number in range(1, 2001)], samples)
    return matrix, pd.Series(names[tissues], samples, name="tissue")
