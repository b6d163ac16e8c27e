"""``ConsistencyLab``: traits, and the job that streams an experiment's paths."""

import copy
from collections.abc import Callable
from typing import Any

from traitlets import Unicode, validate

from clusterlab._analysis.settings import check_cluster_limit
from clusterlab._analysis.subject import Subject, read_subject
from clusterlab._methods.consistency import PRESETS, ConsistencyResult, Experiment, describe_result
from clusterlab._methods.inputs import check_integer
from clusterlab._methods.loss import Loss
from clusterlab._widgets.controls import assign_controls, loss_controls
from clusterlab._widgets.lab import snapshots
from clusterlab._widgets.live import LiveWidget
from clusterlab._widgets.traits import Setting, SnapshotTrait, refusals_as_trait_errors
from clusterlab._widgets.wire import Snapshot

_SETTINGS = ("distribution", "n_clusters", "loss", "sizes", "n_paths", "random_state")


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

    distribution = Setting()
    n_clusters = Setting()
    loss = Setting()
    sizes = Setting()
    n_paths = Setting()
    random_state = Setting()

    _app = Unicode("lab", read_only=True).tag(sync=True)
    _settings = SnapshotTrait()
    _sample = SnapshotTrait()
    _paths = SnapshotTrait()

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
        arguments = locals()
        self._preparation = columns, scale
        self._presets: dict[str, Subject] = {}
        self._own: tuple[Any, Subject] | None = None
        """The user's own distribution or table, which stays on offer beside the presets."""
        if isinstance(distribution, str):
            self._presets[distribution] = read_subject(distribution, columns, scale)
        settings = {name: arguments[name] for name in _SETTINGS} | {"sizes": copy.copy(sizes)}
        self._plan = self._plan_for(settings)
        self._finished: ConsistencyResult | None = None
        self._trait_values.update(settings)
        super().__init__(background=background)
        self._start()

    @property
    def result_(self) -> ConsistencyResult:
        """What ``consistency`` returns for these settings. For a table it is in the clustered space."""
        self.wait()
        assert self._finished is not None
        return self._finished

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

    def _subject_for(self, distribution: Any) -> Subject:
        if isinstance(distribution, str):
            if distribution not in self._presets:
                self._presets[distribution] = read_subject(distribution, None, "auto")
            return self._presets[distribution]
        if self._own is None or self._own[0] is not distribution:
            is_table = not callable(getattr(distribution, "rvs", None))
            self._own = (
                distribution,
                read_subject(distribution, *self._preparation if is_table else (None, "auto")),
            )
        return self._own[1]

    def _plan_for(self, settings: dict[str, Any]) -> tuple[Subject, Experiment]:
        subject, count = self._subject_for(settings["distribution"]), settings["n_clusters"]
        check_cluster_limit(check_integer(count, "n_clusters"))
        sizes = subject.default_sizes(count) if settings["sizes"] is None else settings["sizes"]
        others = (settings[name] for name in ("n_paths", "loss", "random_state"))
        return subject, Experiment(subject.population, count, sizes, *others)

    def _read_settings(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in _SETTINGS}

    @validate(*_SETTINGS)
    def _check_setting(self, proposal: Any) -> Any:
        with refusals_as_trait_errors():
            self._check_open()
            self._plan_for(self._read_settings() | {proposal.trait.name: proposal.value})
        return proposal.value

    def notify_change(self, change: Any) -> None:
        if change.name in _SETTINGS and self.comm is not None:
            self._plan = self._plan_for(self._read_settings())
            self._start()
        super().notify_change(change)

    def _start(self) -> None:
        subject = self._plan[0]
        values = {
            "distribution": self.distribution if isinstance(self.distribution, str) else "own",
            "n_clusters": int(self.n_clusters),
            "random_state": int(self.random_state),
        }
        settings = {
            "values": values | loss_controls(self.loss),
            "presets": list(PRESETS),
            "own": self._own and ("Your table" if self._own[1].table else self._own[1].title),
            "notes": [f"{subject.title}.", *subject.table.notices] if subject.table else [],
        }
        self._publish("_settings", settings)
        self._restart()

    def _compute(self) -> None:
        subject, experiment = self._plan
        self._status_line.begin("Growing samples")
        for result in experiment.run():
            if len(result.cost) == 1:
                self._publish("_sample", snapshots.sample(subject, experiment, result))
            self._publish("_paths", snapshots.paths(subject, experiment, result))
            self._worker.step()
        self._finished = result

    def _handler(self, request_type: str) -> Callable[..., None]:
        return self._set if request_type == "set" else super()._handler(request_type)

    def _set(self, *, values: dict[str, Any]) -> None:
        if values.get("distribution") == "own" and self._own:
            values = values | {"distribution": self._own[0]}
        elif not isinstance(values.get("distribution", ""), str):
            raise TypeError("A distribution is chosen by its name.")
        assign_controls(self, values, ("distribution", "n_clusters", "loss", "random_state"))

    def _has_first_result(self) -> bool:
        return self.comm is None or self._paths is not None

    def _saved_state(self) -> Snapshot:
        embedded = "This page embeds the plotted position of each resampled row, and the notes on the data."
        return super()._saved_state() | {"_embedded": embedded if self._plan[0].table else None}

    def _release(self) -> None:
        del self._plan, self._own, self._presets, self._finished
        self._trait_values["distribution"] = None
