"""All that the user chose, as one frozen value. Undo and generated code read only this."""

from collections.abc import Mapping
from dataclasses import dataclass, field, fields, replace
from typing import Any, TypeVar

from clusterlab._analysis.clusterers import CLUSTERERS
from clusterlab._analysis.clusterers.base import DEFAULT_METHOD, Clusterer
from clusterlab._analysis.core.data import Data, Labelling
from clusterlab._analysis.core.edits import Edit
from clusterlab._analysis.core.row_set import RowSet
from clusterlab._analysis.core.space import Space
from clusterlab._analysis.core.stages import key_of
from clusterlab._analysis.identity.names import Name
from clusterlab._analysis.maps import MAPS
from clusterlab._analysis.maps.base import DEFAULT_MAP, Map
from clusterlab._analysis.settings.heatmap import HeatmapChoices
from clusterlab._cached import cached

Owner = TypeVar("Owner")


def defaults_of(*owners: Any) -> dict[str, Any]:
    return {each.name: each.default for owner in owners for each in fields(owner) if each.name != "data"}


def settings_of(clusterer: Clusterer) -> dict[str, Any]:
    """The settings that choose this very method, with all of its options."""
    method = next(name for name, kind in CLUSTERERS.items() if type(clusterer) is kind)
    return {"method": method} | {name: getattr(clusterer, name) for name in defaults_of(clusterer)}


OPTIONS = defaults_of(*CLUSTERERS.values(), *MAPS.values())
_OF_SPACE = defaults_of(Space)
_OWN = {"method": DEFAULT_METHOD, "map": DEFAULT_MAP, "color_by": None, "tool": None}
SETTINGS = _OF_SPACE | _OWN | OPTIONS
"""Every setting's default, by the one flat name under which traits and controls know it."""


@dataclass(frozen=True, eq=False)
class State:
    space: Space
    method: str = DEFAULT_METHOD
    map: str = DEFAULT_MAP
    options: Mapping[str, Any] = field(default_factory=OPTIONS.copy)
    """Those of every method and map, so that a visit to another method loses none."""
    color_by: Any = None
    tool: str | None = None
    borrowed: Mapping[str, tuple[Any, Any]] = field(default_factory=dict)
    """The settings that the tool changed for its own sake: what each was, and what the tool made it."""
    edits: tuple[Edit, ...] = ()
    """In order. They belong to one result of the method, and go when that does."""
    n_discarded: int = 0
    """How many edits the latest refit discarded."""
    names: tuple[Name, ...] = ()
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

    @cached
    def clusterer(self) -> Clusterer:
        return self.build(CLUSTERERS[self.method])

    @property
    def offered_methods(self) -> dict[str, Clusterer]:
        built = {name: self.build(method) for name, method in CLUSTERERS.items()}
        return {name: clusterer for name, clusterer in built.items() if clusterer.is_offered}

    @property
    def chosen_map(self) -> Map:
        return self.build(MAPS[self.map])

    @property
    def quick_map(self) -> str:
        """The map that is drawn at once: the chosen one, or the one that stands in for it."""
        return DEFAULT_MAP if MAPS[self.map].is_slow else self.map

    @property
    def offered_maps(self) -> dict[str, Map]:
        built = {name: self.build(kind) for name, kind in MAPS.items()}
        return {name: each for name, each in built.items() if each.is_offered}

    def build(self, owner: type[Owner]) -> Owner:
        """A method or a map, with the options that are its fields."""
        return owner(**{name: self.options[name] for name in defaults_of(owner)})

    def differences(self, settings: Mapping[str, Any]) -> dict[str, Any]:
        """Those of these settings that would be a change. True is no stand-in for 1, nor 3.0 for 3."""
        own = self.settings
        return {
            name: value
            for name, value in settings.items()
            if type(value) is not type(own[name]) or key_of(value) != key_of(own[name])
        }

    def changed(self, settings: Mapping[str, Any]) -> "State":
        if not (settings := self.differences(settings)):
            return self

        def part(names: Mapping[str, Any]) -> dict[str, Any]:
            return {name: value for name, value in settings.items() if name in names}

        space, options = replace(self.space, **part(_OF_SPACE)), {**self.options, **part(OPTIONS)}
        return replace(self, space=space, options=options, **part(_OWN))

    def on(self, data: Data, pinned: Labelling | None = None) -> "State":
        """The same settings on other rows. Names follow those that are the same rows, as in painting."""
        moved = [(name, data.take_over(name.members.mask, self.space.data, False)) for name in self.names]
        names = tuple(replace(name, members=RowSet(mask)) for name, mask in moved if mask.any())
        state = replace(self, space=replace(self.space, data=data), names=names, selection=None)
        state = replace(state, pinned=pinned, compared_with="pinned" if pinned else None)
        lapsed = ["color_by", "axes", "coordinates", "transform", "categories", "set_aside"]
        state = state.changed(dict.fromkeys(lapsed))
        return state if state.map in state.offered_maps else replace(state, map=DEFAULT_MAP)

    def borrowing(self, settings: Mapping[str, Any]) -> "State":
        """Change settings until the tool is put away."""
        own = self.settings
        loans = {name: (own[name], value) for name, value in self.differences(settings).items()}
        return replace(self.changed(settings), borrowed={**self.borrowed, **loans})

    def loans_to_return(self) -> dict[str, Any]:
        """A borrowed setting that the user has changed since is theirs, and stays."""
        loans = self.borrowed.items()
        return {name: before for name, (before, lent) in loans if not self.differences({name: lent})}
