"""From what Python assigns to the settings that it stands for."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any

import numpy as np
from scipy import sparse

from clusterlab._analysis.choose import auto
from clusterlab._analysis.clusterers import CLUSTERERS
from clusterlab._analysis.clusterers.estimator import Estimator
from clusterlab._analysis.core.data import Data, Labelling
from clusterlab._analysis.plan import resolve
from clusterlab._analysis.run import Run, first_run
from clusterlab._analysis.settings.kinds import KINDS
from clusterlab._analysis.state import SETTINGS, State
from clusterlab._methods.inputs import check_choice, check_integer
from clusterlab._tables import Source


def read_setting(name: str, given: Any, source: Source) -> Any:
    return None if given is None else KINDS[name].read(name, given, source)


def apply_settings(run: Run, settings: Mapping[str, Any]) -> Run:
    changes = run.state.differences(settings)
    if changes.get("labels"):  # They bring names of their own.
        run = run.having(names=tuple(name for name in run.state.names if not name.is_adopted))
    return _checked(run.changed(settings), changes)


def as_assigned(traits: Mapping[str, Any]) -> dict[str, Any]:
    """Labels that are assigned are shown, whichever method is assigned with them."""
    return {n: each for n, each in traits.items() if n != "method" or traits.get("labels") is None}


def leaves_given_labels(run: Run, traits: Mapping[str, Any]) -> bool:
    return run.state.method == "labels" and "method" in traits


def start_run(state: State, settings: Mapping[str, Any]) -> Run:
    return _checked(first_run(state.changed(settings)), settings)


def read_traits(state: State, traits: Mapping[str, Any]) -> dict[str, Any]:
    source, given = state.space.data.source, state.keyed(traits)
    if not isinstance(given.get("map"), str | None):
        given |= {"map": "given", "coordinates": given["map"]}
    if hasattr(given.get("method"), "fit_predict"):
        given |= {"method": "estimator", "estimator": given["method"]}
    elif "method" in given:
        by_name = [name for name in (*CLUSTERERS, auto.NAME) if name != "estimator"]
        check_choice(given["method"], "method, unless it has fit_predict,", by_name)
    settings = {key: read_setting(key, value, source) for key, value in given.items()}
    # Whoever assigns None wants no transform, and not the one that the trait has been showing.
    if settings.get("transform", {}) is None and replace(state.space, transform=None).fit().settled.transform:
        settings["transform"] = {}
    if _are_same_labels(settings.get("labels"), state.options["labels"]):
        del settings["labels"]
    if "estimator" in settings:
        # The slider starts at the estimator's own count, unless the user has chosen another.
        earlier = Estimator(state.options["estimator"]).own_counts if state.method == "estimator" else {}
        count = settings.get("n_clusters", state.options["n_clusters"])
        if count in ("auto", *earlier.values()):
            settings["n_clusters"] = next(iter(Estimator(settings["estimator"]).own_counts.values()), count)
    if settings.get("labels"):
        return {"method": "labels"} | settings
    if "labels" in settings and state.method == "labels":
        return {"method": SETTINGS["method"]} | settings
    return settings


def on_other_rows(state: State, data: Data, pinned: Labelling | None = None) -> State:
    """The settings that belong to no one table, on other rows."""
    state = state.on(data, pinned).changed({name: None for name in SETTINGS if KINDS[name].lapses})
    return state if state.map != "given" else state.changed({"map": SETTINGS["map"]})


def without_defaults(arguments: Mapping[str, Any]) -> dict[str, Any]:
    """An argument that equals the signature's default counts as not given, so a method keeps its own."""
    return {
        name: value
        for name, value in arguments.items()
        if type(value) is not type(SETTINGS[name]) or value != SETTINGS[name]
    }


def split_columns(data: Any, columns: Any) -> tuple[list[str] | None, Any]:
    """An array has no column names, so text in ``columns`` names its columns rather than picking some."""
    is_array = sparse.issparse(data) or isinstance(data, list | tuple) or hasattr(data, "__array_function__")
    has_own_names = getattr(getattr(data, "dtype", None), "names", None)
    if is_array and not has_own_names and isinstance(columns, Iterable) and not isinstance(columns, str):
        columns = list(columns)
        if columns and all(isinstance(name, str) for name in columns):
            return [str(name) for name in columns], None
    return None, columns


def read_names(names: Any, n_clusters: int, noun: str = "cluster") -> dict[int, str]:
    if not isinstance(names, Mapping):
        raise TypeError(f"names must be a dict such as {{0: 'Gentoo'}}, not {type(names).__name__}.")
    for cluster, name in names.items():
        if check_integer(cluster, "A key of names", lowest=0) >= n_clusters:
            raise ValueError(f"There is no {noun} {cluster}: they are numbered 0 to {n_clusters - 1}.")
        if not isinstance(name, str):
            raise TypeError(f"The name of {noun} {cluster} must be text, not {name!r}.")
    return {int(cluster): str(name) for cluster, name in sorted(names.items()) if name.strip()}


def read_step(step: Any, n_steps: int) -> int:
    if check_integer(step, "step", lowest=-n_steps) >= n_steps:
        raise ValueError(f"There is no step {step}: this run has steps 0 to {n_steps - 1}.")
    return int(step) % n_steps


def _checked(run: Run, settings: Mapping[str, Any]) -> Run:
    for name, value in settings.items():
        KINDS[name].check(value, run)
    return run


def _are_same_labels(new: Any, old: Any) -> bool:
    is_alike = new and old and repr(new.original) == repr(old.original)
    return bool(is_alike) and np.array_equal(new.codes, old.codes)


def with_what_applies(state: State, settings: Mapping[str, Any]) -> tuple[State, dict[str, str]]:
    """All of them if they work together, or else each that works with those before it; and why not others."""
    if _find_obstacle(state, settings) is None:
        return state.changed(settings), {}
    waiting = dict(settings)
    while name := next((n for n in waiting if _find_obstacle(state, {n: waiting[n]}) is None), None):
        state = state.changed({name: waiting.pop(name)})
    return state, {name: str(_find_obstacle(state, {name: value})) for name, value in waiting.items()}


def _find_obstacle(state: State, settings: Mapping[str, Any]) -> str | None:
    try:
        resolve(state.changed(settings))
    except (ValueError, TypeError) as problem:
        return str(problem)
    return None
