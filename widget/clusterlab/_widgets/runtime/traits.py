"""The kinds of trait that the widgets declare."""

from typing import Any

from traitlets import TraitType

from clusterlab._widgets.runtime.wire import pack, pack_as_text


def _to_json(snapshot: Any, widget: Any) -> Any:
    return pack_as_text(snapshot) if widget._sends_text else pack(snapshot)


class SnapshotTrait(TraitType):
    """A result that travels to the browser. Only ``LiveWidget._publish`` writes it."""

    default_value = None
    allow_none = True
    read_only = True
    metadata = {"sync": True, "echo_update": False, "to_json": _to_json}  # noqa: RUF012

    def __init__(self, shape: Any) -> None:
        super().__init__()
        self.shape = shape


class Setting(TraitType):
    """A public trait. The widget judges each assignment, and then reports the values that follow from it."""

    def get(self, obj: Any, cls: Any = None) -> Any:
        return obj._read(self.name)

    def set(self, obj: Any, value: Any) -> None:
        obj._write({self.name: self._cross_validate(obj, value)})
