"""The words and phrases that a group's texts use, and the other texts seldom do."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from clusterlab._analysis.core.space import FittedSpace
from clusterlab._analysis.core.stages import stage
from clusterlab._analysis.describe.describers import Describer, find_describers
from clusterlab._analysis.describe.differences import Marker, make_marker, rates
from clusterlab._analysis.describe.groups import Groups, largest
from clusterlab._analysis.describe.words import spell, terms_in
from clusterlab._arrays import row_spans
from clusterlab._kernels.progress import checkpoint

MOST_KEYWORDS, MOST_CONSIDERED = 6, 40
READ_CHARACTERS = 2_000
"""Keywords are chosen from this much of each text."""
SMALLEST_LIFT = 2.0
SMALLEST_EVIDENCE = 6.0
"""A log-likelihood ratio. Chance alone takes about one word in 4,000 this far."""
PHRASE_SHARE = 0.6
"""A phrase stands in for one of its words if it scores this much as well."""
STEM_LETTERS = 5
_ENDING = re.compile(r"(?<=\w{2})('s|e?s|ed|ing|e)$")


@dataclass(frozen=True, eq=False)
class _Index:
    terms: list[str]
    presence: sparse.csr_array


def find_texts(space: FittedSpace) -> list[Describer]:
    """The columns of prose, the wordiest first."""
    texts = [each for each in find_describers(space) if each.kind == "text"]
    return sorted(texts, key=lambda each: -sum(map(len, space.source.values(each.column.position).sample)))


def find_keywords(space: FittedSpace, groups: Groups, text: Describer) -> list[list[str]]:
    """For each group, the best first. They are chosen on the groups' sample."""
    sample = groups.sample
    index = _index(space, text.column.position, sample.rows)
    sizes = np.bincount(sample.codes, minlength=groups.n_groups)
    total, keywords = sample.weights @ index.presence, []
    for group in range(groups.n_groups):
        used, hits = np.unique(index.presence[sample.codes == group].indices, return_counts=True)
        own = hits / max(1, sizes[group])
        # Half a row keeps a word that the rest never uses from scoring without bound.
        rest = (total[used] - hits * sample.group_weights[group] + 0.5) / (
            space.n_rows - groups.sizes[group] + 1
        )
        scores = own * np.log(own / rest)
        is_telling = (own > SMALLEST_LIFT * rest) & (hits > 1)
        is_telling &= (scores - own + rest) * sizes[group] > min(SMALLEST_EVIDENCE, sizes[group] / 2)
        best = largest(np.where(is_telling, scores, 0), MOST_CONSIDERED)
        keywords.append(_without_repeats({index.terms[used[at]]: scores[at] for at in best}))
    return keywords


def keyword_markers(space: FittedSpace, groups: Groups, text: Describer) -> list[list[Marker]]:
    """How often each keyword occurs, counted in the whole of every text."""
    keywords = find_keywords(space, groups, text)
    counts = {term: np.zeros(groups.n_groups + 1) for terms in keywords for term in terms}
    n_texts = np.zeros(groups.n_groups + 1)
    for cell, group in zip(
        _read(space, text.column.position, slice(None)), groups.codes.tolist(), strict=True
    ):
        n_texts[group] += bool(cell.strip())
        for term in terms_in(cell) & counts.keys():
            counts[term][group] += 1

    def marker(term: str, group: int) -> Marker:
        own, rest = rates(counts[term], n_texts)[group]
        return make_marker(text.label, spell(term), "rate", (own, rest), own - np.nan_to_num(rest))

    return [[marker(term, group) for term in terms] for group, terms in enumerate(keywords)]


def _read(space: FittedSpace, position: int, rows: np.ndarray | slice) -> Iterator[str]:
    positions = space.prepared.rows[rows]
    for span in row_spans(len(positions), 1, 1000):
        checkpoint()
        yield from space.source.values(position).texts(positions[span])


@stage(None)
def _index(space: FittedSpace, position: int, rows: np.ndarray) -> _Index:
    places: dict[str, int] = {}
    columns, starts = [], [0]
    for cell in _read(space, position, rows):
        # Sorted, so that ties between terms do not depend on Python's hashing.
        columns += [places.setdefault(term, len(places)) for term in sorted(terms_in(cell[:READ_CHARACTERS]))]
        starts.append(len(columns))
    cells = np.ones(len(columns), np.int8), np.array(columns, np.int32), starts
    return _Index(list(places), sparse.csr_array(cells, (len(rows), max(1, len(places)))))


def _without_repeats(scores: dict[str, float]) -> list[str]:
    """No word comes twice, whether alone, in a phrase or with another ending."""
    chosen: list[str] = []
    seen: set[str] = set()
    for term, score in scores.items():
        phrases = [each for each in scores if term in each.split() and scores[each] >= PHRASE_SHARE * score]
        for candidate in [*(each for each in phrases if each != term), term]:
            stems = {_ENDING.sub("", word)[:STEM_LETTERS] for word in candidate.split()} - {"not"}
            if not stems & seen:
                chosen.append(candidate)
                seen |= stems
                break
    return chosen[:MOST_KEYWORDS]
