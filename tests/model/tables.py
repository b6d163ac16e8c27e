"""A table that needs every part of the preparation."""

import numpy as np
import pandas as pd

SETTINGS = {
    "columns": ["income", "age", "weight", "plan", "taste"],
    "transform": {"income": "log", "age": "rank"},
    "scale": "standard",
    "missing": "median",
}


def customers(n_rows, seed):
    rng = np.random.default_rng(seed)
    group = rng.integers(3, size=n_rows)
    weights = 60 + 10 * group + rng.normal(size=n_rows)
    table = pd.DataFrame(
        {
            "secret": [f"hidden-{row}" for row in range(n_rows)],
            "income": np.exp(8 + group + rng.normal(0, 0.3, n_rows)).round(),
            "age": (30 + 15 * group + rng.normal(0, 5, n_rows)).round(),
            "weight": [f"{weight:.1f} kg".replace(".", ",") for weight in weights],
            "plan": np.array(["basic", "plus", "家族"])[(group + (rng.random(n_rows) < 0.2)) % 3],
            "taste": list((np.eye(3)[group] + rng.normal(0, 0.2, (n_rows, 3))).round(2)),
        }
    )
    table.loc[::11, "age"] = np.nan
    return table
