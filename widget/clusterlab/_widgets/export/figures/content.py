"""What every plot is given."""

from dataclasses import dataclass

import numpy as np

from clusterlab._analysis.run import Run

MOST_VECTOR_MARKS = 5_000


@dataclass(frozen=True, eq=False)
class Content:
    run: Run
    colors: np.ndarray
    """RGBA by cluster. The last row serves label -1."""
    names: list[str]
    is_selected: np.ndarray
    """By prepared row. All True when nothing is selected."""
