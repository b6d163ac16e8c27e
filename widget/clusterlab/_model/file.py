"""What a model's file holds, and how an earlier version's becomes that."""

from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from clusterlab._files import codec
from clusterlab._files.disk import Document, Format, Refused
from clusterlab._files.errors import require, within
from clusterlab._model.checking.baseline import Baseline
from clusterlab._model.checksum import seal, unseal
from clusterlab._model.predictors import SavedPredictor
from clusterlab._model.recipe_file import SavedRecipe

FORMAT = Format("model", 2)


@dataclass(frozen=True, eq=False)
class Content:
    about: str
    """For people: how it labels a row, how well, and what it gives away."""
    method: str
    names: tuple[str, ...]
    preparation: SavedRecipe
    predictor: SavedPredictor
    colors: tuple[int, ...] = ()
    """Each cluster's position in the palette."""
    groups: tuple[int, ...] = ()
    """Each cluster's, if there are any."""
    group_names: tuple[str, ...] = ()
    baseline: Baseline | None = None

    @property
    def column_labels(self) -> list[str]:
        return self.preparation.labels or [f"Column {at}" for at in self.preparation.positions.tolist()]

    def check(self) -> None:
        count = len(self.names)
        is_valid = len({*self.colors}) == len(self.colors) in (0, count) and all(
            0 <= c <= 255 for c in self.colors
        )
        require(is_valid, "give each cluster another number from 0 to 255", "colors")
        is_valid = len(self.groups) in (0, count) and {*self.groups} == {*range(len(self.group_names))}
        require(is_valid, "give each cluster one of the named groups", "groups")
        if self.baseline:
            with within("baseline"):
                self.baseline.check(count, len(self.preparation.positions))
        with within("predictor"):
            self.predictor.check(len(self.names), self.preparation.width)


def write_content(content: Content) -> Document:
    return FORMAT.heading | seal(codec.write(content))


def read_content(document: Any) -> Content:
    """Raises ``Refused``."""
    fields = unseal(FORMAT.check(document))
    try:
        if document["version"] == 1:
            _add_widths(fields.get("predictor"), codec.read(fields.get("preparation"), SavedRecipe))
        content = codec.read(fields, Content)
        content.check()
    except ValueError as damage:
        raise Refused(f"It is damaged: {damage}.") from None
    return content


def _add_widths(predictor: Any, recipe: SavedRecipe) -> None:
    """Version 1 left the width of sparse rows to the preparation."""
    with suppress(AttributeError, TypeError, KeyError):  # Damage is for the reader to name.
        parts = [predictor.get("earlier", predictor), *(at["predictor"] for at in predictor.get("forks", ()))]
        for part in parts:
            if isinstance(part.get("rows"), dict):
                part["rows"]["width"] = recipe.encoding.width
