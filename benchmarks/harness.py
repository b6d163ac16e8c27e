"""What a benchmark is, how it is timed, and the inputs that benchmarks share."""

import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import sparse

from benchmarks import machine

# OpenMP and BLAS threads spin for a while after their work, and would take cores from the other side.
SETTLING_SECONDS = 0.12
STEADY_SECONDS = 1.5  # A run as long as this varies little, so a slow peer is not repeated.
MISSED = " (missed)"
"""Follows a figure that is below its target. In a report, it makes the command fail."""


@dataclass(frozen=True)
class Race:
    """Two ways to do one job, with their inputs ready.

    ``check(our_result, their_result)`` raises unless they agree. ``multiply_adds`` and ``roots`` count
    the arithmetic of the textbook method, to compare with what the machine can do in ``dtype``.
    """

    ours: Callable[[], Any]
    theirs: Callable[[], Any]
    check: Callable[[Any, Any], Any]
    multiply_adds: float = 0
    roots: float = 0
    dtype: type = np.float64


@dataclass(frozen=True)
class Case:
    """One row of a table. ``must`` and ``goal`` are ratios of the peer's time to ours."""

    work: str
    peer: str
    prepare: Callable[[], Race]
    must: float | None = None
    goal: float | None = None
    is_slow: bool = False
    """Whether it takes half a minute or more, and so runs only with ``--slow``."""


@dataclass(frozen=True)
class Outcome:
    our_seconds: float
    their_seconds: float
    our_bytes: float | None
    their_bytes: float | None
    share_of_limit: float

    @property
    def ratio(self):
        return self.their_seconds / self.our_seconds

    def meets(self, ratio):
        return ratio is None or self.ratio >= ratio


def run(case, repeats=3):
    race = case.prepare()
    race.ours()  # Loading compiled code should count toward neither time nor memory.
    our_result, our_bytes = machine.with_peak_memory(race.ours)
    their_result, their_bytes = machine.with_peak_memory(race.theirs)
    race.check(our_result, their_result)
    our_times, their_times = [], []
    for _ in range(repeats):
        our_times.append(seconds(race.ours))
        if sum(their_times) < STEADY_SECONDS:
            their_times.append(seconds(race.theirs))
    ours, theirs = min(our_times), min(their_times)
    least = machine.least_seconds(race.multiply_adds, race.roots, race.dtype)
    return Outcome(ours, theirs, our_bytes, their_bytes, least / ours)


def seconds(job):
    time.sleep(SETTLING_SECONDS)
    start = time.perf_counter()
    job()
    return time.perf_counter() - start


def table_row(*cells):
    return f"| {' | '.join(map(str, cells))} |"


def table_header(*titles):
    return f"{table_row(*titles)}\n{'|---' * len(titles)}|"


HEADER = table_header(
    "Work", "Peer", "Ours, ms", "Peer, ms", "Ratio", "Must", "Goal", "Ours, MB", "Peer, MB", "Of limit"
)


def format_row(case, outcome):
    def target(ratio):
        return "" if ratio is None else f"{ratio:.3g}{'' if outcome.meets(ratio) else MISSED}"

    def megabytes(count):
        return "" if count is None else f"{count / 1e6:,.0f}"

    return table_row(
        case.work,
        case.peer,
        f"{outcome.our_seconds * 1e3:,.1f}",
        f"{outcome.their_seconds * 1e3:,.1f}",
        f"**{outcome.ratio:.{1 if outcome.ratio >= 1 else 2}f}**",
        target(case.must),
        target(case.goal),
        megabytes(outcome.our_bytes),
        megabytes(outcome.their_bytes),
        f"{outcome.share_of_limit:.0%}" if outcome.share_of_limit else "",
    )


def blobs(n_rows, n_columns, n_clusters, seed=0):
    """Rows and labels of unit Gaussian blobs, which overlap about as much at any number of columns."""
    random = np.random.default_rng(seed)
    spread = {2: 3.0, 16: 1.0, 128: 0.3, 384: 0.18}[n_columns]
    centers = random.normal(scale=spread, size=(n_clusters, n_columns))
    labels = random.integers(n_clusters, size=n_rows)
    return centers[labels] + random.normal(size=(n_rows, n_columns)), labels


def embeddings(n_rows, n_topics=40, n_columns=384, seed=0):
    """Unit rows like those of sentences: topics that touch in 32 directions, and faint noise in all."""
    random = np.random.default_rng(seed)
    labels = random.integers(n_topics, size=n_rows)
    meanings = random.normal(scale=0.9, size=(n_topics, 32))[labels] + random.normal(size=(n_rows, 32))
    rows = random.normal(scale=4, size=(n_rows, n_columns))
    rows += meanings @ random.normal(size=(32, n_columns))
    rows /= np.sqrt(np.vecdot(rows, rows))[:, None]
    return rows, labels


def documents(n_rows=1781, n_columns=9409, n_topics=12, seed=0):
    """Sparse unit rows like tf-idf: 150 words each from a mix of topics. Labels give the main topic."""
    random = np.random.default_rng(seed)
    topics = random.gamma(0.5, size=(n_topics, n_columns)) / np.arange(10, n_columns + 10)
    topics /= topics.sum(axis=1, keepdims=True)
    mixes = random.dirichlet(np.full(n_topics, 0.15), size=n_rows)
    words = np.array([random.choice(n_columns, 150, p=mix @ topics) for mix in mixes], np.int32)
    starts = np.arange(0, words.size + 1, words.shape[1], dtype=np.int32)
    matrix = sparse.csr_array((np.ones(words.size), words.ravel(), starts), shape=(n_rows, n_columns))
    matrix.sum_duplicates()
    matrix.data *= 1 + np.log(n_rows / np.bincount(matrix.indices)[matrix.indices])
    matrix.data /= np.repeat(np.sqrt(matrix.power(2).sum(axis=1)), np.diff(matrix.indptr))
    return matrix, mixes.argmax(axis=1)


def _chain(n_rows):
    along = np.arange(n_rows, dtype=float).cumsum()
    return np.column_stack([along, np.random.default_rng(0).normal(scale=0.01, size=n_rows)])


def _duplicates(n_rows):
    distinct, _ = blobs(50, 16, 8)
    return distinct[np.random.default_rng(0).integers(50, size=n_rows)]


def _outlier(n_rows):
    rows, _ = blobs(n_rows, 16, 8)
    rows[n_rows // 2] = 1e9
    return rows


AWKWARD = {
    "1,000 rows": lambda n_rows: blobs(1000, 16, 8)[0],
    "chain-like": _chain,
    "heavy duplicates": _duplicates,
    "one huge outlier": _outlier,
    "128 columns": lambda n_rows: blobs(n_rows, 128, 8)[0],
}
"""Makers of inputs that defeat shortcuts, given a number of rows. No method may lose to its peer on them."""
