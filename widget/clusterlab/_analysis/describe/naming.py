"""A name to offer for each cluster, made from its keywords or its strongest markers."""

import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from clusterlab._analysis.describe.describers import Describer, yes_level
from clusterlab._analysis.describe.differences import Marker
from clusterlab._tables.kinds.category import MISSING
from clusterlab._tables.wording import is_plural, shorten

MOST_PARTS, LONGEST_PART = 4, 32
STRONG, DECISIVE = 0.3, 0.8
"""A weaker marker is not true of the cluster as a whole. A level past the second needs no other part."""
NEXT_TO_NONE = 0.1


class Parts(NamedTuple):
    """What a name may be made of, best first, and how many of them it needs."""

    texts: list[str]
    n_needed: int


def name_parts(
    keywords: Sequence[str], markers: Sequence[Marker], describers: Mapping[str, Describer]
) -> Parts:
    if keywords:
        return Parts(list(keywords), 2 if " " in "".join(keywords[:2]) else 3)
    terms = [marker.column for marker in markers if describers[marker.column].is_term]
    markers = [marker for marker in markers if not describers[marker.column].is_term]
    strong = [marker for marker in markers if abs(marker.strength) >= STRONG]
    if decisive := [each for each in strong if each.strength >= DECISIVE and _speaks_for_itself(each)]:
        return Parts([*_phrases([decisive[0], *([] if terms else strong)], describers), *terms], 1)
    return Parts(terms, 3) if terms else Parts(_phrases(strong, describers), 2)


def offer_names(parts: Sequence[Parts]) -> list[str | None]:
    """Each is as short as tells it from the others. Of clusters that read alike, only the first gets one."""
    names: list[str | None] = []
    for own in parts:
        others = [each.texts for each in parts if each is not own]
        lengths = range(own.n_needed, MOST_PARTS)
        length = next(
            (n for n in lengths if all({*own.texts[:n]} != {*each[:n]} for each in others)), MOST_PARTS
        )
        name = ", ".join(shorten(text, LONGEST_PART) for text in own.texts[:length])
        names.append(name if name and name not in names else None)
    return names


def _speaks_for_itself(marker: Marker) -> bool:
    """Such as "Gentoo", but not "Yes", "B", "2" or "3 to 5"."""
    level = marker.level or MISSING
    is_answer = level.casefold() in ("no", "none", "other", "unknown", "false") or _is_yes(level)
    return level != MISSING and not is_answer and bool(re.search(r"[^\W\d_]{3}", level))


def _is_yes(level: str) -> bool:
    return any(yes_level([no, level]) == 1 for no in ("no", "n", "false"))


def _phrases(markers: Sequence[Marker], describers: Mapping[str, Describer]) -> list[str]:
    """Several columns may say the same, as when each has the level "No internet service"."""
    phrases: dict[str, str] = {}
    for phrase in (_phrase(marker, describers[marker.column]) for marker in markers):
        phrases.setdefault(re.sub(r"(.*): no$", r"no \1", phrase.casefold()), phrase)
    return [*phrases.values()]


def _phrase(marker: Marker, describer: Describer) -> str:
    column, level, is_higher = _plain(marker.column), marker.level, marker.strength > 0
    if marker.measure != "rate":
        if describer.is_count and (counted := _counted(column, marker)):
            return counted
        return describer.words.phrase(column, is_higher)
    if level is None or _is_yes(level):
        # Being three times as likely to churn is not the same as churning.
        is_usual = (marker.value or 0) > 0.5
        if is_higher != is_usual:
            return f"{'more' if is_higher else 'less'} {column}"
        return column if is_higher else f"{column}: no"  # "No" suits only nouns, and "not" only adjectives.
    if level == MISSING:
        return f"{column} missing"
    subject = _plain(level) if _speaks_for_itself(marker) else f"{column}: {level}"
    return subject if is_higher else f"seldom {subject}"


def _counted(column: str, marker: Marker) -> str | None:
    """Such as "no children". A count's name is a plural, which "high" does not suit."""
    if marker.measure == "mean" and marker.value == 0:
        return f"no {column}"
    if (
        marker.strength > 0
        and marker.measure == "mean"
        and (marker.rest or 0) < NEXT_TO_NONE
        and (marker.value or 0) >= 1
    ):
        return f"with {column}"
    return f"{'more' if marker.strength > 0 else 'fewer'} {column}" if is_plural(column) else None


def _plain(label: str) -> str:
    """Without underscores, or a unit in brackets at the end."""
    return re.sub(r"(?<=\S) \([^()]*\)$", "", label).replace("_", " ")
