"""``ConsistencyLab``: traits, and the job that streams an experiment's paths."""

import copy
from collections.abc import Callable
from functools import partial
from numbers import Integral
from typing import Any, ClassVar, TypedDict

from traitlets import Unicode

from clusterlab._analysis.core.controls import Control, Plain, loss_controls, menu, read_loss_controls
from clusterlab._analysis.core.limits import check_cluster_limit
from clusterlab._kernels.progress import checkpoint
from clusterlab._methods.consistency import ConsistencyResult, Experiment, describe_result
from clusterlab._methods.inputs import check_choice, check_integer
from clusterlab._methods.loss import Loss
from clusterlab._widgets.lab import snapshots
from clusterlab._widgets.lab.data import LabData, read_lab_data
from clusterlab._widgets.runtime.base import LiveWidget
from clusterlab._widgets.runtime.requests import Handler, refusing
from clusterlab._widgets.runtime.traits import Setting, SnapshotTrait

_SETTINGS = ("distribution", "n_clusters", "loss", "sizes", "n_paths", "random_state")
_PRESETS = {
    "normal": "Normal",
    "uniform": "Uniform",
    "exponential": "Exponential",
    "mixture": "Mixture of 2",
    "mixture-of-3": "Mixture of 3",
    "cauchy": "Cauchy",
    "mixture-2d": "2-D mixture",
    "normal-2d": "Round 2-D normal",
}
_BREAKS: dict[str, dict[str, Plain]] = {
    "Finite cost": {"distribution": "cauchy", "loss": "squared", "n_clusters": 2},
    "Unique optimum": {"distribution": "normal-2d", "loss": "squared", "n_clusters": 2},
}


class LabSettings(TypedDict):
    """``breaks`` holds, for two assumptions of the theorem, settings under which each fails."""

    controls: list[Control]
    breaks: dict[str, dict[str, Plain]]
    notes: list[str]


class ConsistencyLab(LiveWidget):
    """Pollard's theorem on screen: a sample grows while its best centres settle onto the population's.

    Every parameter but ``columns``, ``scale`` and ``background`` is also a trait that reruns the
    experiment when assigned.

    Parameters
    ----------
    distribution
        A name or a SciPy distribution, as for ``consistency``. Or a table or an array, whose rows are
        resampled to tell whether there are enough of them for their centres.
    n_clusters, loss, sizes, n_paths, random_state
        As for ``consistency``. A table's default sizes lead up to its own.
    columns, scale
        How a table is prepared, as for ``ClusterExplorer``.
    background
        Compute on a thread, so that assignments return at once.
    """

    vars().update({name: Setting() for name in _SETTINGS})

    _app = Unicode("lab", read_only=True).tag(sync=True)
    _settings = SnapshotTrait(LabSettings)
    _sample = SnapshotTrait(snapshots.Sample)
    _paths = SnapshotTrait(snapshots.Paths)

    def _set(self, *, values: dict[str, Plain | list[str]], gesture: str | None) -> None:
        labels = {control.name: control.label for control in self._settings["controls"]}
        with refusing(" and ".join(labels.get(name, name) for name in values) + " was not changed: "):
            changes: Any = {check_choice(name, "A setting", labels): value for name, value in values.items()}
            if "distribution" in changes:
                name = check_choice(changes["distribution"], "distribution", [*_PRESETS, *self._own])
                changes["distribution"] = self._own[name][0] if name in self._own else name
            if isinstance(changes.get("n_clusters"), str):
                changes["n_clusters"] = int(changes["n_clusters"])
            plan = self._plan_for(changes := read_loss_controls(changes))
        self._start(plan, changes, raises=False)

    _requests: ClassVar[dict[str, Handler]] = LiveWidget._requests | {"set": _set}

    def __init__(
        self,
        distribution: Any = "normal",
        n_clusters: int = 2,
        *,
        loss: str | Loss = "squared",
        sizes: Any = None,
        n_paths: int = 20,
        random_state: int = 0,
        columns: Any = None,
        scale: str = "auto",
        background: bool = True,
    ) -> None:
        settings = {name: value for name, value in locals().items() if name in _SETTINGS}
        self._trait_values.update(settings, sizes=copy.copy(sizes))
        self._preparation = columns, scale
        self._presets: dict[str, LabData] = {}
        self._own: dict[str, tuple[Any, LabData]] = {}
        """Under "own", the user's distribution or table, which stays on offer beside the presets."""
        if isinstance(distribution, str):
            self._presets[distribution] = read_lab_data(distribution, columns, scale)
        plan = self._plan_for({})
        super().__init__({}, background=background)
        self._start(plan, {})

    @property
    def result_(self) -> ConsistencyResult:
        """What ``consistency`` returns for these settings. For a table it is in the clustered space."""
        return self.wait()._finished

    @property
    def verdict_(self) -> str:
        """What the experiment shows, in the words that the lab puts on screen."""
        result, table = self.result_, self._plan[0].table
        return describe_result(result, table.n_rows if table else None)

    def __repr__(self) -> str:
        if self.comm is None:
            return "ConsistencyLab(closed)"
        verdict = f"\n{self._paths['verdict']}" if self._paths else ""
        return f"ConsistencyLab: {self._plan[0].title}, {self.n_clusters} centres{verdict}"

    def _data_for(self, distribution: Any) -> LabData:
        if isinstance(distribution, str):
            if distribution not in self._presets:
                self._presets[distribution] = read_lab_data(distribution, None, "auto")
            return self._presets[distribution]
        if not self._own or self._own["own"][0] is not distribution:
            preparation = (
                (None, "auto") if callable(getattr(distribution, "rvs", None)) else self._preparation
            )
            self._own["own"] = distribution, read_lab_data(distribution, *preparation)
        return self._own["own"][1]

    def _plan_for(self, changes: dict[str, Any]) -> tuple[LabData, Experiment]:
        settings = self._trait_values | changes
        data, count = self._data_for(settings["distribution"]), settings["n_clusters"]
        check_cluster_limit(check_integer(count, "n_clusters"))
        sizes = data.default_sizes(count) if settings["sizes"] is None else settings["sizes"]
        others = (settings[name] for name in ("n_paths", "loss", "random_state"))
        return data, Experiment(data.population, count, sizes, *others)

    def _assign(self, changes: dict[str, Any]) -> None:
        with refusing():
            plan = self._plan_for(changes)
        self._start(plan, changes)

    def _start(
        self, plan: tuple[LabData, Experiment], changes: dict[str, Any], *, raises: bool = True
    ) -> None:
        if changes and not (changed := self._store(changes)):
            return
        self._plan, data = plan, plan[0]
        own = {key: "Your table" if each.table else each.title for key, (_, each) in self._own.items()}
        chosen = self.distribution if isinstance(self.distribution, str) else "own"
        counts = {str(count): str(count) for count in (*range(1, 11), self.n_clusters)}
        seed = int(self.random_state) if isinstance(self.random_state, Integral) else 0
        controls = [
            menu("distribution", "Distribution", chosen, own | _PRESETS),
            menu("n_clusters", "Clusters", str(self.n_clusters), counts),
            *loss_controls(self.loss),
            Control("random_state", "Reshuffle", seed, "Draw other samples", shuffles=True),
        ]
        notes = [f"{data.title}.", *data.table.prepared.notices] if data.table else []
        if callable(plan[1].loss.phi):
            notes.append(
                "The theorem also needs φ(2r) ≤ λφ(r) for some λ, which is not checked for your loss."
            )
        self._publish("_settings", LabSettings(controls=controls, breaks=_BREAKS, notes=notes))
        self._status_line.show_error(None)
        self._worker.request(cancels=True)
        self._worker.start()
        self._notify(changed if changes else [], raises=raises)

    def _compute(self) -> None:
        data, experiment = self._plan
        self._status_line.begin("Growing samples")
        for result in experiment.run():
            if len(result.cost) == 1:
                self._publish("_sample", snapshots.sample(data, experiment, result))
            self._publish("_paths", snapshots.paths(data, experiment, result))
            checkpoint()
        self._finished = result

    def _saved_state(self) -> dict[str, Any]:
        embedded = "This page embeds the plotted position of each resampled row, and the notes on the data."
        return super()._saved_state() | {"_embedded": embedded if self._plan[0].table else None}

    def _settings_on_show(self) -> dict[str, Any]:
        return {control.name: control.value for control in self._settings["controls"]}

    def _bookmark(self) -> Callable[[], None]:
        return partial(self._assign, {name: self._trait_values[name] for name in _SETTINGS})

    def _release(self) -> None:
        for name in ("_plan", "_own", "_presets", "_finished"):
            self.__dict__.pop(name, None)
        self._trait_values |= {"distribution": None}
