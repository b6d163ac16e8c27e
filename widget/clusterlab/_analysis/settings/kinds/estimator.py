"""An estimator of the user's. A file describes it, and holds only the parameters that were clicked."""

from dataclasses import replace
from typing import Any

from clusterlab._analysis.clusterers.estimator import Estimator, Template
from clusterlab._analysis.core.controls import Plain
from clusterlab._analysis.identity.marks import digest
from clusterlab._analysis.run import Run
from clusterlab._analysis.settings.kinds.base import Inapplicable, Kind, Reopening, content_of
from clusterlab._analysis.settings.script import Script
from clusterlab._tables import Source


class GivenEstimator(Kind):
    chosen_by = "method", "estimator"

    def read(self, name: str, given: Any, source: Source) -> Any:
        return given if isinstance(given, Template) else Template.of(given)

    def show(self, value: Any, run: Run) -> Any:
        return run.state.build(Estimator).build(is_seeded=False)

    def save(self, value: Any, source: Source) -> Any:
        return value and {"estimator": [*_describe(value), [*value.changes.items()]]}

    def load(self, name: str, form: Any, into: Reopening) -> Any:
        if (content := content_of(form, "estimator")) is None:
            return into.unpack(form, type(None))
        kind, known, changes = into.unpack(content, tuple[str, str, tuple[tuple[str, Plain], ...]])
        if not (template := into.given[name]) or _describe(template) != (kind, known):
            raise Inapplicable(f"A file cannot hold your {kind}. Pass it as method.")
        offered = {control.label for control in Estimator(template).controls(into.run.space)}
        if not dict(changes).keys() <= offered & {*template.parameters}:
            raise Inapplicable(f"The file changes a parameter of {kind} that has no control.")
        return replace(template, changes=dict(changes))

    def code(self, value: Any, run: Run, script: Script) -> str:
        estimator: Any = run.plan.clusterer
        try:
            return script.literal(estimator.build())
        except LookupError:
            script.before.append("# Define estimator first: the object that you gave as the method.")
        if value.changes and hasattr(value.original, "set_params"):
            script.before.append(f"estimator.set_params(**{script.literal(value.changes)})")
        elif value.changes:
            script.before.append(f"vars(estimator).update(**{script.literal(value.changes)})")
        return "estimator"


def _describe(template: Template) -> tuple[str, str]:
    return type(template.original).__name__, digest(repr(Template(template.original).parameters))
