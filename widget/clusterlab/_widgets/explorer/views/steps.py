"""A clustering as the browser plays it: each step's centres, and the labels that it changes."""

from collections.abc import Sequence
from typing import TypedDict

import numpy as np

from clusterlab._analysis.core.certainty import certainty_by_step, soft_steps
from clusterlab._analysis.core.clustering import Clustering
from clusterlab._analysis.core.space import FittedSpace
from clusterlab._analysis.core.stages import stage
from clusterlab._analysis.identity.outcome import Outcome
from clusterlab._analysis.maps.base import Layout
from clusterlab._analysis.run import Playhead, Run
from clusterlab._methods.trace import Step, StepKind, replay
from clusterlab._tables.wording import count
from clusterlab._widgets.explorer.disclosure import Disclosure
from clusterlab._widgets.explorer.session import Session
from clusterlab._widgets.explorer.view import View
from clusterlab._widgets.runtime.wire import Float32, Uint8, encode, number

LABEL_BYTES = 1_200_000
"""The budget for label changes, besides the first and the final labels."""


class LabelChange(TypedDict):
    """New labels for the rows that the running sums of ``strides`` name, or with none for every row."""

    strides: Uint8 | None
    labels: Uint8


class TraceStep(TypedDict):
    """``moved`` counts the rows that changed cluster, drawn or not.

    ``certainty`` is each drawn row's probability of its cluster, in 255ths, from this step on.
    """

    kind: StepKind
    cost: float | None
    moved: int
    skipped: int
    change: LabelChange | None
    certainty: Uint8 | None


class Trace(TypedDict):
    """``centers`` is steps x clusters x 2, with NaN for one not yet picked.

    A result with no steps to play comes as one step, and has a ``caption``. A run that is still going has no
    ``sizes``. If it ``isSoft``, a cost is minus the mean log-likelihood, and on a linear map ``shapes`` is
    steps x clusters x 3: the variance across, the covariance and the variance up.
    """

    space: str
    plane: str
    run: str
    steps: list[TraceStep]
    centers: Float32
    isSoft: bool
    shapes: Float32 | None
    colors: list[int]
    caption: str | None
    isCut: bool
    hasFailed: bool
    converged: bool
    sizes: list[int] | None
    restarts: list[float]


class Position(TypedDict):
    run: str
    step: int
    origin: str | None


def steps_of(outcome: Outcome) -> tuple[list[Step], np.ndarray]:
    """The steps to play, and the number on screen of each of their centres."""
    clustering = outcome.clustering
    if clustering.trace:
        return list(clustering.trace), clustering.numbers_in(clustering.trace)
    cost = clustering.inertia if clustering.labels.min() >= 0 else np.nan  # Noise would be free.
    rows = np.arange(outcome.space.n_rows)
    return [Step("assign", clustering.centers, cost, rows, clustering.labels)], np.arange(clustering.count)


def trace(outcome: Outcome, layout: Layout, plane: str) -> Trace:
    space, clustering = outcome.space, outcome.clustering
    certainties = _certainties(space, clustering) if soft_steps(clustering.trace) else {}
    return _play(space, layout, plane, outcome.id, *steps_of(outcome), outcome.colors, certainties) | {
        "caption": None if clustering.trace else _caption(outcome),
        "isCut": clustering.tree is not None,
        "hasFailed": outcome.error is not None,
        "converged": clustering.converged,
        "sizes": clustering.sizes.tolist(),
        "restarts": list(clustering.restart_costs),
    }


def _caption(outcome: Outcome) -> str:
    if outcome.error:
        return f"{outcome.title} gave no result"
    clustering = outcome.clustering
    found = f"{outcome.title}{', cut into' if clustering.tree else ':'} {count(clustering.count, 'cluster')}"
    n_noise = int((clustering.labels < 0).sum())
    return f"{found}, and {count(n_noise, 'row')} of noise" if n_noise else found


def growing_trace(run: Run, steps: list[Step]) -> Trace:
    space, numbers = run.space, np.arange(max(len(step.centers) for step in steps))
    colors = numbers.tolist()
    if run.committed:
        colors = run.committed.colors_for(space, replay(steps, space.n_rows), len(numbers))
    certainties = certainty_by_step(space, soft_steps(steps), is_whole=False)
    drawn = run.plan.quick_map
    return _play(space, drawn.layout, drawn.id, run.plan.id, steps, numbers, colors, certainties)


@stage("Weighing the rows")
def _certainties(space: FittedSpace, clustering: Clustering) -> dict[int, np.ndarray]:
    return certainty_by_step(space, soft_steps(clustering.trace), is_whole=True)


def position(run_id: str, playhead: Playhead | None) -> Position | None:
    return Position(run=run_id, step=playhead.step, origin=playhead.origin) if playhead else None


def step(session: Session, *, run: str, step: int, origin: str) -> None:
    def edit(now: Run) -> Run:
        shown = now.committed
        is_current = shown and shown.id == run and 0 <= step < shown.n_steps
        return now.querying("_playhead", Playhead(shown.key, step, origin)) if shown and is_current else now

    session.change(edit)


def _play(
    space: FittedSpace,
    layout: Layout,
    plane: str,
    run_id: str,
    steps: list[Step],
    numbers: np.ndarray,
    colors: list[int],
    certainties: dict[int, np.ndarray],
) -> Trace:
    # A centre that the run dropped at its end has a number, but no colour and no place.
    centers = np.full((len(steps), len(numbers), 2), np.nan)
    places = np.empty((0, 2))
    for each, placed in zip(steps, centers, strict=True):
        kept = places if each.kind == "seed" else places[:0]  # A pick moves none of the centres before it.
        places = np.vstack([kept, layout.project(each.centers[len(kept) :])])
        placed[numbers[: len(places)]] = places
    soft, shapes = soft_steps(steps), None
    if soft and layout.directions is not None:
        covariances = np.array([each.components.projected(layout.directions) for each in soft])
        shapes = encode(covariances[:, np.argsort(numbers)][..., [0, 0, 1], [0, 1, 1]], "float32")
    changes = _label_changes(space, steps, numbers.astype(np.uint8))
    return Trace(
        space=space.id,
        plane=plane,
        run=run_id,
        steps=[
            TraceStep(
                kind=s.kind,
                cost=number(s.cost / space.n_rows if soft else s.cost),
                moved=len(s.rows),
                skipped=int(s.skipped),
                change=change,
                certainty=encode(np.round(255 * certainties[index]), "uint8")
                if index in certainties
                else None,
            )
            for index, (s, change) in enumerate(zip(steps, changes, strict=True))
        ],
        centers=encode(centers[:, : len(colors)], "float32"),
        isSoft=bool(soft),
        shapes=shapes,
        colors=colors,
        caption=None,
        isCut=False,
        hasFailed=False,
        converged=False,
        sizes=None,
        restarts=[],
    )


def _label_changes(
    space: FittedSpace, steps: Sequence[Step], numbers: np.ndarray
) -> list[LabelChange | None]:
    """Each step's change to the drawn rows. One past the budget is None, and joins a later step's."""
    numbers = np.append(numbers, np.uint8(255))  # The last entry serves label -1.
    labels = np.full(space.n_rows, 255, np.uint8)
    sent = labels[space.drawn].copy()
    assigning = [index for index, step in enumerate(steps) if len(step.rows)]
    changes: list[LabelChange | None] = [None] * len(steps)

    def bytes_for(n_moved: int) -> float:
        return min(1, 2 * (n_moved / len(labels) + 1 / 255)) * len(sent)

    # Each step may spend its share of what all of them would need, since early steps move the most rows.
    needs = np.cumsum([0, *(bytes_for(len(steps[index].rows)) for index in assigning[1:])])
    shares = (LABEL_BYTES + len(sent)) * needs / max(1, needs[-1])  # The final labels come on top.
    allowances = len(sent) + shares.clip(max=LABEL_BYTES)
    spent, unsent = 0, 0
    for index, allowance in zip(assigning, allowances, strict=False):
        step = steps[index]
        labels[step.rows] = numbers[step.labels]
        unsent += len(step.rows)
        if index != assigning[-1] and spent + bytes_for(unsent) > allowance:
            continue
        drawn = labels[space.drawn]
        is_listed = drawn != sent
        is_listed[255::255] = True  # Stepping stones, so that every stride fits in a byte.
        rows = np.flatnonzero(is_listed)
        if 2 * len(rows) < len(sent):
            strides = encode(np.diff(rows, prepend=0), "uint8")
            changes[index] = {"strides": strides, "labels": encode(drawn[rows], "uint8")}
        else:
            changes[index] = {"strides": None, "labels": encode(drawn, "uint8")}
        sent[:] = drawn
        spent, unsent = spent + min(len(sent), 2 * len(rows)), 0
    return changes


VIEWS = [
    View(
        "_trace",
        lambda run: (run.outcome, run.plan.quick_map.layout, run.plan.quick_map.id),
        trace,
        holds=lambda _, played: Disclosure(besides=["How certain each row's cluster is."] * played["isSoft"]),
        growing=(list, growing_trace),
        shows_provisional=True,
    ),
    View("_playhead", lambda run: (run.shown.id, run.playhead), position, requests=[step]),
]
