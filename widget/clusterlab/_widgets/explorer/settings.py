"""Between the public traits and the ``State``: what users assign, and what they read back."""

import copy
from collections.abc import Iterable, Mapping
from typing import Any, NoReturn

import numpy as np
from scipy import sparse

from clusterlab._analysis.choose import auto
from clusterlab._analysis.clusterers import CLUSTERERS
from clusterlab._analysis.clusterers.base import DEFAULT_METHOD
from clusterlab._analysis.clusterers.estimator import Estimator, Template
from clusterlab._analysis.clusterers.given import GivenLabels, read_labels
from clusterlab._analysis.core.row_set import RowSet
from clusterlab._analysis.maps.given import Coordinates
from clusterlab._analysis.run import Run
from clusterlab._analysis.state import SETTINGS, State, differing
from clusterlab._methods.inputs import as_matrix, check_choice, check_integer, check_values
from clusterlab._tables import Source

TRAITS = [name for name in SETTINGS if name not in ("estimator", "coordinates") and "." not in name]
"""An estimator is assigned to ``method``, and coordinates to ``map``."""


class LinkableArray(np.ndarray):
    """An array that ``ipywidgets.link`` accepts: a link asks ``value != value``, and needs one bool."""

    def __ne__(self, other: Any) -> Any:
        return False if other is self else super().__ne__(other)

    def __array_wrap__(self, array: Any, context: Any = None, return_scalar: bool = False) -> Any:
        plain = array.view(np.ndarray)
        return plain[()] if return_scalar else plain

    def __repr__(self) -> str:
        return repr(self.view(np.ndarray))


def frozen(array: np.ndarray) -> np.ndarray:
    """A read-only copy: editing a trait's array in place would change nothing on screen."""
    kept = np.array(array).view(LinkableArray)
    kept.flags.writeable = False
    return kept


class Names(dict[int, str]):
    """The clusters' names. Editing them in place would change nothing on screen, so it is refused."""

    def _refuse(self, *_: Any, **__: Any) -> NoReturn:
        raise TypeError("Assign names as a whole, as in: w.names = w.names | {0: 'Gentoo'}")

    __setitem__ = __delitem__ = update = setdefault = pop = popitem = clear = _refuse

    def __ior__(self, other: Any) -> Any:  # type: ignore[misc]
        return self | other

    def __reduce__(self) -> Any:
        return dict, (dict(self),)


def read_names(names: Any, n_clusters: int) -> dict[int, str]:
    if not isinstance(names, Mapping):
        raise TypeError(f"names must be a dict such as {{0: 'Gentoo'}}, not {type(names).__name__}.")
    for cluster, name in names.items():
        if check_integer(cluster, "A key of names", lowest=0) >= n_clusters:
            raise ValueError(f"There is no cluster {cluster}: they are numbered 0 to {n_clusters - 1}.")
        if not isinstance(name, str):
            raise TypeError(f"The name of cluster {cluster} must be text, not {name!r}.")
    return {int(cluster): str(name) for cluster, name in sorted(names.items()) if name.strip()}


def read_step(step: Any, n_steps: int) -> int:
    if check_integer(step, "step", lowest=-n_steps) >= n_steps:
        raise ValueError(f"There is no step {step}: this run has steps 0 to {n_steps - 1}.")
    return int(step) % n_steps


def read_rows(selection: Any, n_rows: int, name: str) -> RowSet:
    """From positions or a mask."""
    if selection is None:
        selection = []
    array = np.atleast_1d(
        np.asarray(sorted(selection) if isinstance(selection, set | frozenset) else selection)
    )
    if array.ndim != 1 or (array.size and array.dtype.kind not in "biu"):
        raise TypeError(
            f"{name} must be row positions (whole numbers), or a mask of True and False with no gaps."
        )
    if array.dtype.kind == "b":
        if len(array) != n_rows:
            raise ValueError(f"A {name} mask needs one value per input row: {n_rows:,}, not {len(array):,}.")
        return RowSet(array)
    outside = array[(array < 0) | (array >= n_rows)]
    if outside.size:
        raise ValueError(f"{name} takes row positions from 0 to {n_rows - 1:,}, not {outside[0]}.")
    mask = np.zeros(n_rows, bool)
    mask[array.astype(np.intp)] = True
    return RowSet(mask)


def split_columns(data: Any, columns: Any) -> tuple[list[str] | None, Any]:
    """An array has no column names, so text in ``columns`` names its columns rather than picking some."""
    is_array = sparse.issparse(data) or isinstance(data, list | tuple) or hasattr(data, "__array_function__")
    has_own_names = getattr(getattr(data, "dtype", None), "names", None)
    if is_array and not has_own_names and isinstance(columns, Iterable) and not isinstance(columns, str):
        columns = list(columns)
        if columns and all(isinstance(name, str) for name in columns):
            return [str(name) for name in columns], None
    return None, columns


def read_traits(state: State, traits: Mapping[str, Any]) -> dict[str, Any]:
    """The settings that these assignments stand for, in forms that later edits by the user cannot reach."""
    source = state.space.data.source
    settings = {key: read_setting(key, value, source) for key, value in state.keyed(traits).items()}
    given, kept = settings.get("labels"), state.options["labels"]
    if (
        given
        and kept
        and repr(given.original) == repr(kept.original)
        and np.array_equal(given.codes, kept.codes)
    ):
        del settings["labels"]
    if not isinstance(settings.get("map", ""), str):
        coordinates = Coordinates(settings["map"], state.space.data.source.n_rows)
        settings |= {"map": "given", "coordinates": coordinates}
    if hasattr(settings.get("method"), "fit_predict"):
        settings |= {"method": "estimator", "estimator": Template.of(settings["method"])}
        # The slider starts at the estimator's own count, unless the user has chosen another.
        earlier = Estimator(state.options["estimator"]).own_counts if state.method == "estimator" else {}
        count = settings.get("n_clusters", state.options["n_clusters"])
        if count in ("auto", *earlier.values()):
            settings["n_clusters"] = next(iter(Estimator(settings["estimator"]).own_counts.values()), count)
    elif "method" in settings:
        by_name = [name for name in (*CLUSTERERS, auto.NAME) if name != "estimator"]
        check_choice(settings["method"], "method, unless it has fit_predict,", by_name)
    elif settings.get("labels"):
        settings["method"] = "labels"
    elif "labels" in settings and state.method == "labels":
        settings["method"] = DEFAULT_METHOD
    return settings


def without_defaults(arguments: Mapping[str, Any]) -> dict[str, Any]:
    """An argument that equals the signature's default counts as not given, so a method keeps its own."""
    return {
        name: value
        for name, value in arguments.items()
        if type(value) is not type(SETTINGS[name]) or value != SETTINGS[name]
    }


def read_setting(name: str, value: Any, source: Source) -> Any:
    if name in ("columns", "categories") and value is not None:
        chosen = value if isinstance(value, Iterable) and not isinstance(value, str) else [value]
        keys = tuple(source.column(column).key for column in chosen)
        return keys if keys or name == "columns" else None
    if name == "transform" and isinstance(value, Mapping):
        return {source.column(column).key: each for column, each in value.items() if each is not None} or None
    if name == "transform" and isinstance(value, str):
        return value or None
    if name == "set_aside" and value is not None:
        return tuple(np.flatnonzero(read_rows(value, source.n_rows, name).mask).tolist()) or None
    if name == "color_by" and value is not None:
        if source.column(value).role == "vectors":
            raise ValueError(f"Column {value!r} holds vectors, which cannot be shown as colours.")
        return source.column(value).key
    if name == "init" and not isinstance(value, str):
        centers = as_matrix(value.toarray() if sparse.issparse(value) else value, "init")
        check_values(centers, "init")
        return frozen(centers)
    if name == "labels" and value is not None:
        return GivenLabels(copy.deepcopy(value), *read_labels(value, source))
    if isinstance(value, list):
        return tuple(value)
    return value.item() if isinstance(value, np.generic) else value


def write_traits(run: Run, earlier: Run | None) -> dict[str, Any]:
    """The public traits that may have changed since an earlier run."""
    state, settings = run.state, run.state.traits
    before = earlier.state if earlier and earlier.space.data is run.space.data else None
    traits = differing(settings, before.traits) if before else settings.copy()
    if not earlier or earlier.space is not run.space:  # Copies, which the user may edit to no effect.
        traits["columns"] = [*map(run.space.source.header.key, run.space.prepared.positions.tolist())]
        traits |= {name: settings[name] and list(settings[name]) for name in ("categories", "set_aside")}
        traits["transform"] = copy.copy(settings["transform"])
    if traits.get("labels"):
        traits["labels"] = traits["labels"].original
    if state.method == "estimator" and {"method", "estimator", "n_clusters"} & {*traits}:
        traits["method"] = state.build(Estimator).build(is_seeded=False)
    if state.map == "given" and {"map", "coordinates"} & {*traits}:
        traits["map"] = frozen(state.options["coordinates"].values)
    if not before or before.selection is not state.selection:
        traits["selection"] = frozen(np.flatnonzero(state.selection.mask if state.selection else []))
    if run.committed and run.committed.space.data is run.space.data:
        traits |= {
            "names": Names(run.naming.texts),
            "step": run.playhead.step if run.playhead else run.shown.n_steps - 1,
        }
    return {name: value for name, value in traits.items() if name not in ("estimator", "coordinates")}
