"""What findings are drawn from."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from clusterlab._tables import Prepared, Source


@dataclass(frozen=True, eq=False)
class Evidence:
    """A table, how it was prepared, and the clusters that came of it.

    ``settings`` holds the present ``columns`` (always the list of keys in use), ``transform``,
    and the other settings, with each "auto" settled.
    ``labels`` has one for each prepared row, with
    -1 for noise, and need not have any cluster.
    """

    source: Source
    prepared: Prepared
    settings: Mapping[str, Any]
    labels: np.ndarray
