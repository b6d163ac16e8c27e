"""All that the user chose, as one frozen value. Undo keeps a stack of them."""

from collections.abc import Mapping
from dataclasses import dataclass, field, fields, replace
from typing import Any, TypeVar

from clusterlab._analysis.clusterers import CLUSTERERS, name_of
from clusterlab._analysis.clusterers.base import Clusterer
from clusterlab._analysis.core.data import Data, Labelling
from clusterlab._analysis.core.edits import Edit
from clusterlab._analysis.core.heatmap_choices import HeatmapChoices
from clusterlab._analysis.core.row_set import RowSet
from clusterlab._analysis.core.space import Space
from clusterlab._analysis.core.stages import key_of
from clusterlab._analysis.identity.names import Name
from clusterlab._analysis.maps import MAPS
from clusterlab._analysis.maps.base import Map

Owner = TypeVar("Owner")


def defaults_of(*owners: Any) -> dict[str, Any]:
    return {each.name: each.default for owner in owners for each in fields(owner) if each.name != "data"}


def _option_keys() -> dict[type, dict[str, str]]:
    """For each method and map, the key under which a state keeps each of its options.

    That is the option's name, unless an earlier method has an unrelated option of that name.
    """
    keys: dict[type, dict[str, str]] = {kind: {n: n for n in defaults_of(kind)} for kind in MAPS.values()}
    reserved, taken = {*_OF_SPACE, *_OWN, *defaults_of(*MAPS.values())}, set[str]()
    for method, kind in CLUSTERERS.items():
        names = defaults_of(kind).keys()
        if clashes := names & reserved:
            raise TypeError(f"{kind.__name__} has options named as the explorer's own settings: {clashes}.")
        keys[kind] = {n: f"{method}.{n}" if n in taken and n not in kind.shares else n for n in names}
        taken |= names
    return keys


_OF_SPACE = defaults_of(Space)
_OWN = {"method": "auto", "map": "auto", "color_by": None, "tool": None, "n_groups": None}
_KEYS = _option_keys()
OPTIONS: dict[str, Any] = {}
for _kind in (*CLUSTERERS.values(), *MAPS.values()):
    for _name, _default in defaults_of(_kind).items():
        OPTIONS.setdefault(_KEYS[_kind][_name], _default)
SETTINGS = _OF_SPACE | _OWN | OPTIONS
"""Every setting's default, by its key. A key with no dot is also the name of a trait or a control."""


def differing(settings: Mapping[str, Any], before: Mapping[str, Any]) -> dict[str, Any]:
    """Those of these settings that are a change. True is no stand-in for 1, nor 3.0 for 3."""
    return {
        name: value
        for name, value in settings.items()
        if type(value) is not type(before[name]) or key_of(value) != key_of(before[name])
    }


@dataclass(frozen=True, eq=False)
class State:
    space: Space
    method: str = "auto"
    map: str = "auto"
    options: Mapping[str, Any] = field(default_factory=OPTIONS.copy)
    """Those of every method and map, by key, so that a visit to another method loses none."""
    color_by: Any = None
    tool: str | None = None
    borrowed: Mapping[str, tuple[Any, Any]] = field(default_factory=dict)
    """The settings that the tool changed for its own sake: what each was, and what the tool made it."""
    edits: tuple[Edit, ...] = ()
    """In order. They belong to one result of the method, and go when that does."""
    n_discarded: int = 0
    """How many edits the latest refit discarded."""
    names: tuple[Name, ...] = ()
    n_groups: int | None = None
    groups: tuple[RowSet, ...] = ()
    """The rows of each, once the user has moved a cluster between them."""
    group_names: tuple[Name, ...] = ()
    selection: RowSet | None = None
    pinned: Labelling | None = None
    compared_with: str | None = None
    heatmap: HeatmapChoices = field(default_factory=HeatmapChoices)
    on_cards: Mapping[str, bool] = field(default_factory=dict)
    """By label, the columns that the user put on every card or took off. One that has gone is ignored."""

    @property
    def settings(self) -> dict[str, Any]:
        of_space = {name: getattr(self.space, name) for name in _OF_SPACE}
        return of_space | {name: getattr(self, name) for name in _OWN} | dict(self.options)

    @property
    def traits(self) -> dict[str, Any]:
        """The settings by their flat names. Where methods have options of one name, the current one's."""
        settings, keys = self.settings, _keys_of_method(self.method)
        return {name: settings[keys.get(name, name)] for name in settings if "." not in name}

    def keyed(self, traits: Mapping[str, Any]) -> dict[str, Any]:
        """From flat names to keys. An option goes to the method that is then current, if that has it."""
        keys = _keys_of_method(traits.get("method", self.method))
        return {keys.get(name, name): value for name, value in traits.items()}

    @property
    def offered_methods(self) -> dict[str, Clusterer]:
        built = {name: self.build(method) for name, method in CLUSTERERS.items()}
        return {name: clusterer for name, clusterer in built.items() if clusterer.is_offered}

    @property
    def offered_maps(self) -> dict[str, Map]:
        built = {name: self.build(kind) for name, kind in MAPS.items()}
        return {name: each for name, each in built.items() if each.is_offered}

    def build(self, owner: type[Owner]) -> Owner:
        """A method or a map, with the options that are its fields."""
        return owner(**{name: self.options[key] for name, key in _KEYS[owner].items()})

    def changes_for(self, clusterer: Clusterer) -> dict[str, Any]:
        """The traits to assign in order to get this very method."""
        options = {name: getattr(clusterer, name) for name in defaults_of(clusterer)}
        return {"method": name_of(clusterer)} | differing(options, vars(self.build(type(clusterer))))

    def differences(self, settings: Mapping[str, Any]) -> dict[str, Any]:
        return differing(settings, self.settings)

    def changed(self, settings: Mapping[str, Any]) -> "State":
        if not (settings := self.differences(settings)):
            return self

        def part(names: Mapping[str, Any]) -> dict[str, Any]:
            return {name: value for name, value in settings.items() if name in names}

        space, options = replace(self.space, **part(_OF_SPACE)), {**self.options, **part(OPTIONS)}
        return replace(self, space=space, options=options, **part(_OWN))

    def on(self, data: Data, pinned: Labelling | None = None) -> "State":
        """The same settings on other rows. Names follow those that are the same rows, as in painting."""

        def move(rows: RowSet) -> RowSet:
            return RowSet(data.take_over(rows.mask, self.space.data, False))

        def carry(names: tuple[Name, ...]) -> tuple[Name, ...]:
            moved = (replace(name, members=move(name.members)) for name in names)
            return tuple(name for name in moved if name.members.mask.any())

        groups = tuple(rows for rows in map(move, self.groups) if rows.mask.any())
        state = replace(self, space=replace(self.space, data=data), names=carry(self.names), selection=None)
        state = replace(state, groups=groups, group_names=carry(self.group_names))
        return replace(state, pinned=pinned, compared_with="pinned" if pinned else None)

    def overriding(self, settings: Mapping[str, Any]) -> "State":
        """Change settings until the tool is put away."""
        own = self.settings
        overrides = {name: (own[name], value) for name, value in self.differences(settings).items()}
        return replace(self.changed(settings), borrowed={**self.borrowed, **overrides})


def _keys_of_method(method: Any) -> Mapping[str, str]:
    return _KEYS[CLUSTERERS[method]] if isinstance(method, str) and method in CLUSTERERS else {}
