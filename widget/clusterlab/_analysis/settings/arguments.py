"""A run's settings as the arguments and the assignments that give it."""

from dataclasses import dataclass, field

import numpy as np

from clusterlab._analysis.clusterers import CLUSTERERS
from clusterlab._analysis.run import Run
from clusterlab._analysis.settings.kinds import KINDS
from clusterlab._analysis.settings.script import Script
from clusterlab._analysis.settings.traits import GIVEN_AS
from clusterlab._analysis.state import SETTINGS, defaults_of, differing


@dataclass(frozen=True)
class Arguments:
    passed: dict[str, str] = field(default_factory=dict)
    assigned: dict[str, str] = field(default_factory=dict)
    """What the constructor cannot take."""
    by_row: dict[str, np.ndarray] = field(default_factory=dict)
    """What must follow the rows into another order."""


def write_arguments(run: Run, script: Script) -> Arguments:
    """What differs from the defaults, and what a default chose by looking at the data."""
    source, arguments, passed = run.space.source, Arguments(), {}
    settings = {"n_clusters": None} | run.plan.settings | {"scale": run.space.prepared.scale}
    chosen = differing({name: KINDS[name].in_force(each, run) for name, each in settings.items()}, SETTINGS)
    for name, value in chosen.items():
        kind = KINDS[name]
        is_in_use = not kind.chosen_by or settings[kind.chosen_by[0]] == kind.chosen_by[1]
        if (by_row := kind.by_row(value, source)) is not None:
            arguments.by_row.update({name: by_row} if is_in_use else {})
        elif is_in_use or name not in GIVEN_AS:
            passed[GIVEN_AS.get(name, name)] = kind.code(value, run, script)
    if run.plan.method == "labels":  # Labels alone are taken as the wish to inspect them.
        del passed["method"]
    later = _after_the_constructor(run, chosen)
    for name, text in passed.items():
        if text is not None:
            (arguments.assigned if name in later else arguments.passed)[name] = text
    if header := _header(run):
        arguments.passed["columns"] = script.literal(header)
    return arguments


def _after_the_constructor(run: Run, chosen: dict[str, object]) -> set[str]:
    keywords = defaults_of(*(method for method in CLUSTERERS.values() if method.has_keywords))
    later, header = defaults_of(*CLUSTERERS.values()).keys() - keywords.keys(), _header(run)
    # For an array the constructor's columns are names for all of them, so picking some comes after.
    if header and "columns" in chosen and (chosen["columns"] != header or "categories" in chosen):
        later |= {"columns", "init", "axes"}
    # A painting may have more rows than its table.
    return later | {"n_clusters", "init", "axes"} if run.space.data.canvas else later


def _header(run: Run) -> list[object]:
    """The names that were given to an array's columns."""
    data = run.space.data.canvas or run.space.data
    return (
        []
        if data.source.is_table or data.source.main.holds_cells or data.truth
        else list(data.source.main.header.names or ())
    )
