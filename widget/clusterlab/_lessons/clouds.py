"""Data that only the lessons use."""

from dataclasses import replace
from typing import Any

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
    """The middle one is wide, so a row at its edge lies nearer to the rows of a tight one."""
    rng, groups = np.random.default_rng(2), [((-4, -1), 0.6), ((0, 2), 1.6), ((4.5, -1), 0.8)]
    return _dataset(*(rng.normal(center, spread, (30, 2)) for center, spread in groups))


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


def one_long_cloud() -> Dataset:
    return _dataset(np.random.default_rng(0).normal(size=(300, 2)) * (3, 1))


def ten_columns() -> Dataset:
    return datasets.blobs(400, n_clusters=3, n_columns=10)


def mixed_units() -> Dataset:
    """Two groups that differ in length alone, beside a mass whose numbers are far larger."""
    rng = np.random.default_rng(0)
    groups = (rng.normal((200, length), (40, 1.2), (120, 2)) for length in (20, 32))
    return replace(_dataset(*groups), columns=("mass_g", "length_cm"))


def long_tailed() -> Dataset:
    """Three kinds of customer, each of which spends several times as much as the one before."""
    rng = np.random.default_rng(0)
    kinds = (rng.lognormal(mean, 0.33, (size, 1)) for mean, size in [(2, 160), (4, 100), (6, 45)])
    return replace(_dataset(*kinds), columns=("spend",))


def with_a_code() -> Dataset:
    """Two groups, and a shop's number that has nothing to do with them."""
    rng = np.random.default_rng(0)
    groups = _dataset(*(rng.normal((age, 50), (5, 8), (150, 2)) for age in (30, 56)))
    shops = rng.choice([101, 117, 903, 928], len(groups.labels))
    return Dataset(np.column_stack([groups.data, shops]), groups.labels, ("age", "basket", "shop"))


def overlapping() -> Dataset:
    return _dataset(*_gaussians([(-1.7, 0), (1.7, 0)], 200, 1.0))


def slanted() -> Dataset:
    """Three long Gaussians, whose ends k-means gives to the wrong ones."""
    rng, slant = np.random.default_rng(0), np.array([[1.7, 1.2], [-0.22, 0.31]])
    return _dataset(*(rng.normal(size=(130, 2)) @ slant + (across, 0) for across in (-4.2, 0, 4.2)))


def wide_and_tight() -> Dataset:
    """A wide group, whose outer rows are nearer to the centres of the tight ones beside it."""
    return _dataset(*_gaussians([(0, 0)], 300, 1.7), *_gaussians([(-4.8, 0), (4.8, 0)], 90, 0.45, seed=1))


def _amid_noise(groups: Dataset, count: int, reach: tuple[float, float]) -> Dataset:
    noise = groups.data.mean(axis=0) + np.random.default_rng(1).uniform(-1, 1, (count, 2)) * reach
    return Dataset(np.vstack([groups.data, noise]), np.append(groups.labels, [-1] * count), groups.columns)


def groups_amid_noise() -> Dataset:
    return _amid_noise(_dataset(*_gaussians([(-5, -1.5), (0, 1.8), (5, -1.5)], 90, 0.7)), 80, (15, 5.5))


def moons_amid_noise() -> Dataset:
    return _amid_noise(datasets.moons(), 50, (3, 1.1))


def small_groups() -> Dataset:
    """Two large groups, and beside them two of 15 rows."""
    return _dataset(
        *_gaussians([(-3, -2), (3, 2)], 120, 0.9), *_gaussians([(-9, 4), (9, -4)], 15, 0.7, seed=1)
    )


def no_valley() -> Dataset:
    """A tight group amid a diffuse one, beside a third group that stands apart."""
    return _dataset(*_gaussians([(-6, 0)], 150, 2.2), *_gaussians([(-6, 0), (7, 0)], 200, 0.5, seed=1))


def _in_columns(centers: np.ndarray, spreads: Any, size: int) -> Dataset:
    labels = np.repeat(np.arange(len(centers)), size)
    rows = np.random.default_rng(0).normal(centers[labels], np.asarray(spreads)[labels, None])
    return Dataset(rows, labels, tuple(f"x{number + 1}" for number in range(centers.shape[1])))


def equidistant() -> Dataset:
    """Eight groups, each as far from all the others, which no plane can show."""
    return _in_columns(8 * np.eye(8), [1.0] * 8, 50)


def unlike_groups() -> Dataset:
    """Two tight groups side by side, and far from them one that is five times as wide."""
    return _in_columns(np.outer([0, 10, 90], np.eye(4)[0]), [1.0, 1.0, 5.0], 120)


def even_square() -> Dataset:
    return _dataset(np.random.default_rng(0).random((800, 2)))
