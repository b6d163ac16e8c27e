"""Data that only the lessons use."""

import numpy as np

from clusterlab import datasets
from clusterlab.datasets import Dataset


def _dataset(*groups: np.ndarray) -> Dataset:
    labels = np.repeat(np.arange(len(groups)), [len(group) for group in groups])
    return Dataset(np.vstack(groups), labels, ("x", "y"))


def _gaussians(
    centers: list[tuple[float, float]], size: int, spread: float, seed: int = 0
) -> list[np.ndarray]:
    rng = np.random.default_rng(seed)
    return [rng.normal(center, spread, (size, 2)) for center in centers]


def five_groups() -> Dataset:
    return _dataset(*_gaussians([(-12, -2), (-7, 4), (0, -3), (6, 4), (12, -2)], 60, 0.9))


def with_strays() -> Dataset:
    """Far enough out to be picked first by distance, and too near to deserve a centre."""
    groups, strays = five_groups(), [(-22, 12), (-3, 17), (21, 13), (8, -17), (-15, -16)]
    return Dataset(
        np.vstack([groups.data, strays]), np.append(groups.labels, [-1] * len(strays)), groups.columns
    )


def pairs_of_groups() -> Dataset:
    return _dataset(*_gaussians([(-9, -2.5), (-9, 2.5), (9, -2.5), (9, 2.5)], 70, 0.6))


def close_groups() -> Dataset:
    return _dataset(*_gaussians([(-4, -1), (0, 2), (4.5, -1)], 30, 0.9))


def few_points() -> Dataset:
    return _dataset(*_gaussians([(-5, -1), (0, 2.5), (6.5, -0.5)], 6, 0.9, seed=2))


def large_and_small() -> Dataset:
    """Far enough apart that single linkage cannot bridge them."""
    rng = np.random.default_rng(0)
    places = 4 * np.sqrt(rng.random(300)) * np.exp(2j * np.pi * rng.random(300))
    return _dataset(np.column_stack([places.real, places.imag]), rng.normal((6.3, 0), 0.25, (30, 2)))


def bridged() -> Dataset:
    """Two groups, with a line of stray points between them that counts as part of the nearer."""
    left, right = _gaussians([(-5, 0), (5, 0)], 100, 0.9)
    bridge = np.column_stack([np.linspace(-3.4, 3.4, 18), np.zeros(18)])
    return _dataset(np.vstack([left, bridge[:9]]), np.vstack([right, bridge[9:]]))


def nested(n_rows: int, *, random_state: int) -> Dataset:
    """A tight group amid a diffuse one, with no gap between them."""
    rng, n_diffuse = np.random.default_rng(random_state), n_rows // 4
    return _dataset(rng.normal(0, 1, (n_diffuse, 2)), rng.normal(0, 0.07, (n_rows - n_diffuse, 2)))


def tilted() -> Dataset:
    along, across = np.random.default_rng(0).normal(0, [[2.0], [0.55]], (2, 60))
    return _dataset(np.column_stack([0.8 * along - 0.6 * across + 5, 0.6 * along + 0.8 * across + 3]))


def ten_columns() -> Dataset:
    return datasets.blobs(400, n_clusters=3, n_columns=10)
