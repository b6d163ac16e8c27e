"""Made-up customers. No row describes a real person."""

from typing import Any

import numpy as np

from clusterlab._methods.inputs import check_integer
from clusterlab.datasets._dataset import generator

# Regulars, the lapsed, bargain hunters and businesses: their share, typical figures and chance of leaving.
KINDS: dict[str, list[float]] = {
    "share": [0.38, 0.3, 0.22, 0.1],
    "orders": [30, 4, 14, 10],
    "basket": [38, 45, 20, 420],
    "days_idle": [8, 130, 30, 25],
    "coupons": [3, 0.4, 22, 1],
    "churn": [0.05, 0.5, 0.25, 0.08],
}


def customers(n_rows: int = 1200, *, random_state: int = 0) -> Any:
    """A year in a shop with four kinds of customer. The region is a code that has nothing to do with them."""
    import pandas as pd

    rng, n_rows = generator(random_state), check_integer(n_rows, "n_rows")
    kinds = pd.DataFrame(KINDS).iloc[rng.choice(4, n_rows, p=KINDS["share"])]

    def around(column: str, spread: float) -> np.ndarray:
        return kinds[column].to_numpy() * rng.lognormal(0, spread, n_rows)

    return pd.DataFrame(
        {
            "customer_id": 10_000 + rng.choice(90_000, n_rows, replace=False),
            "region": rng.choice([1, 2, 3, 4], n_rows, p=[0.35, 0.15, 0.3, 0.2]),
            "orders": np.ceil(around("orders", 0.4)).astype(int),
            "basket": around("basket", 0.45).round(2),
            "days_idle": np.ceil(around("days_idle", 0.55)).astype(int),
            "coupons": around("coupons", 0.5).round().astype(int),
            "churned": rng.random(n_rows) < kinds["churn"].to_numpy(),
        }
    )
