"""``unique_rows``: a method that starts from random rows is fitted to the distinct ones, in their order.

It is an option because stored code must keep its clusters, which depend on the order of the rows.
"""

from dataclasses import replace
from typing import Any

import numpy as np

from clusterlab._analysis.core.clustering import Clustering
from clusterlab._analysis.core.controls import Control
from clusterlab._analysis.core.space import FittedSpace
from clusterlab._analysis.core.stages import quietly, stage
from clusterlab._analysis.core.subspace import distinct_rows
from clusterlab._methods.trace import Step, Trace
from clusterlab._tables.wording import count


def check_unique_rows(value: Any) -> None:
    if not isinstance(value, bool):
        raise TypeError(f"unique_rows must be True or False, not {value!r}.")


def unique_rows_control(value: bool) -> Control:
    return Control("unique_rows", "Unique rows", value, "Let neither the rows' order nor their copies matter")


@stage("Clustering")
def fit_distinct(within: FittedSpace, method: Any) -> Any:
    with quietly():  # Its steps name other rows than the plots have.
        return method.fit(within)


def fit_unique(method: Any, space: FittedSpace) -> Clustering:
    within, distinct = distinct_rows(space)
    plain = replace(method, unique_rows=False)
    if plain.count > within.n_rows:
        return plain.fit(space)
    found = fit_distinct(within, plain)
    places, scale = distinct.places, space.n_rows / within.n_rows
    by_place, copies = places.argsort(kind="stable"), np.bincount(places, minlength=within.n_rows)
    starts = np.cumsum(copies) - copies

    def of_all_rows(step: Step) -> Step:
        own = copies[step.rows]
        slots = np.arange(own.sum()) + (starts[step.rows] - np.cumsum(own) + own).repeat(own)
        picked = None if step.picked is None else int(distinct.rows[step.picked])
        rows = by_place[slots].astype(step.rows.dtype)
        return replace(step, rows=rows, labels=step.labels.repeat(own), picked=picked, cost=step.cost * scale)

    left_out = f"The fit leaves out {count(space.n_rows - within.n_rows, 'repeated row')}"
    return replace(
        found,
        labels=found.labels[places],
        inertia=found.inertia * scale,
        trace=Trace(map(of_all_rows, found.trace)),
        restart_costs=[cost * scale for cost in found.restart_costs],
        row_values={name: values[places] for name, values in found.row_values.items()},
        notes=[
            *found.notes,
            *(
                [f"{left_out}. Each joins its original, and costs are scaled to all rows."]
                if scale > 1
                else []
            ),
        ],
    )
