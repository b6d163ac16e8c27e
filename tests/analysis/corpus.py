"""Generated tables with known groups, and with none. Run this after changing any constant of the chooser.

``python -m tests.analysis.corpus`` prints the default's score on each table, for several seeds.
"""

import numpy as np
from sklearn.metrics import adjusted_rand_score

import clusterlab as cl
from tests.analysis.runs import labels_of


def around(rng, centers, sizes, spread=1.0):
    centers = np.asarray(centers, float)
    truth = np.repeat(np.arange(len(centers)), sizes)
    spreads = np.broadcast_to(spread, len(centers))[truth, None]
    return centers[truth] + spreads * rng.normal(size=(len(truth), centers.shape[1])), truth


def example(name, **options):
    def make(rng):
        found = getattr(cl.datasets, name)(random_state=int(rng.integers(1000)), **options)
        return found.data, found.labels

    return make


def spirals(rng):
    turn, arm = np.tile(8 * np.sqrt(np.linspace(0.06, 1, 110)), 3), np.repeat(np.arange(3), 110)
    rows = turn[:, None] * np.column_stack([f(turn + arm * 2 * np.pi / 3) for f in (np.cos, np.sin)])
    return rows + rng.normal(0, 0.03, rows.shape), arm


def core_in_a_shell(rng):
    rows, truth = rng.normal(size=(500, 3)), np.arange(500) % 2
    rows[1::2] *= 10 / np.linalg.norm(rows[1::2], axis=1, keepdims=True)
    return rows, truth


def boxes(rng):
    truth = np.repeat(np.arange(5), [90, 30, 30, 40, 40])
    return np.array([[1, 1], [0, 0], [0, 2], [2, 0], [2, 2]])[truth] + rng.random((len(truth), 2)), truth


def sheared(rng):
    rows, truth = around(rng, 6 * np.eye(4, 6), 120)
    return rows @ (np.eye(6) + 0.4 * rng.normal(size=(6, 6))), truth


def skewed(rng):
    rows, truth = around(rng, 5 * np.eye(3, 5), [250, 150, 80])
    return standardised(np.exp(rows / 4)), truth


def ratings(rng):
    rows, truth = around(rng, 1.5 + 3 * np.eye(3).repeat(2, axis=1), 150, 0.7)
    return rows.round().clip(1, 5), truth


def counts(rng):
    truth = np.arange(300) % 2
    return rng.poisson(np.array([4, 30])[truth])[:, None], truth


def repeated_texts(rng):
    rows, truth = around(rng, rng.normal(size=(4, 48)), 100, 0.7)
    taken = np.append(np.arange(400), np.arange(0, 400, 50).repeat(40))
    return (rows / np.linalg.norm(rows, axis=1, keepdims=True))[taken], truth[taken]


def beside_zeros(rng):
    rows, truth = around(rng, [[0, 0], [6, 5]], 300)
    refunds = rng.gamma(3, 10, 600) * (rng.random(600) < 0.4)
    return standardised(np.column_stack([rows, refunds])), truth


def standardised(rows):
    return (rows - rows.mean(axis=0)) / rows.std(axis=0)


GROUPS = {
    **{name: example(name) for name in ("rings", "moons", "elongated", "unequal_sizes", "unequal_densities")},
    "topics": example("topics", n_rows=300),
    "spirals": spirals,
    "core in a shell": core_in_a_shell,
    "touching boxes": boxes,
    "two normals": lambda rng: around(rng, [[0, 0], [6, 0]], 300),
    "two on a line": lambda rng: around(rng, [[0], [6]], [100, 170]),
    "three of few rows": lambda rng: around(rng, 9 * np.eye(3), 12),
    "small group": lambda rng: (lambda X, y: (standardised(X), y))(
        *around(rng, [[0, 0], [7, 0]], [1900, 40])
    ),
    "near and far": lambda rng: around(rng, [[0, 0, 0, 0], [7, 0, 0, 0], [0, 60, 0, 0], [0, 60, 7, 0]], 90),
    "touching grid": lambda rng: around(rng, 4.5 * np.indices((4, 4)).reshape(2, -1).T, 60),
    "seventeen": lambda rng: around(rng, rng.normal(0, 6, (17, 10)), 25),
    "forty-three": lambda rng: around(rng, rng.normal(0, 6, (43, 12)), 15),
    "unequal in ten columns": lambda rng: around(rng, 8 * np.eye(4, 10), [600, 200, 60, 25]),
    "overlapping": lambda rng: around(rng, 3.5 * np.eye(5, 12), 100),
    "wide": lambda rng: around(rng, rng.normal(0, 0.6, (6, 200)), 50),
    "sheared": sheared,
    "skewed": skewed,
    "ratings": ratings,
    "counts": counts,
    "repeated texts": repeated_texts,
    "beside zeros": beside_zeros,
}
"""Each takes a generator, and gives rows and their groups."""

NOISE = {
    "normal": lambda rng, shape: rng.normal(size=shape),
    "uniform": lambda rng, shape: rng.random(shape),
    "exponential": lambda rng, shape: rng.exponential(size=shape),
    "lognormal": lambda rng, shape: rng.lognormal(size=shape),
    "heavy-tailed": lambda rng, shape: rng.standard_t(3, shape),
    "correlated": lambda rng, shape: rng.normal(size=shape) @ rng.normal(size=(shape[1], shape[1])),
    "counts": lambda rng, shape: rng.poisson(2.0, shape),
    "ratings": lambda rng, shape: rng.integers(1, 6, shape),
}


def score(name, seed):
    rows, truth = GROUPS[name](np.random.default_rng(seed))
    return adjusted_rand_score(truth, labels_of(rows))


if __name__ == "__main__":
    for name in GROUPS:
        print(f"{name:24}", *(f"{score(name, seed):.2f}" for seed in range(5)))
