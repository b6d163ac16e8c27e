"""What is suggested."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np


@dataclass(frozen=True, eq=False)
class Suggestion:
    """One way to cluster the rows.

    Attributes
    ----------
    labels
        Each row's cluster, counting from 0.
    settings
        The keywords of ``ClusterExplorer`` that give these labels for the same matrix, left unscaled.
        If the reason speaks of a sample, they give labels much like these.
    reason
        What was found, in one sentence.
    """

    labels: np.ndarray = field(repr=False)
    settings: dict[str, Any]
    reason: str
