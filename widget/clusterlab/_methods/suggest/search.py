"""The search for suggestions, from start to end."""

from collections.abc import Callable, Iterator
from typing import Any, TypeAlias

import numpy as np
from scipy import sparse

from clusterlab._kernels.progress import portion
from clusterlab._methods.inputs import Matrix
from clusterlab._methods.landscape import survey_landscape
from clusterlab._methods.mixture.fit import draw_sample
from clusterlab._methods.suggest.candidates import Candidate, is_wide
from clusterlab._methods.suggest.choose import choose
from clusterlab._methods.suggest.evidence import has_groups_in_ranks, has_two_peaks, has_valley, stand_apart
from clusterlab._methods.suggest.shortlist import Pick, Shortlist
from clusterlab._methods.sweep import SweepResult
from clusterlab._methods.sweep import candidates as sweep_candidates
from clusterlab._methods.sweep.noise import undo_rounding

Proposal: TypeAlias = tuple[dict[str, Any], np.ndarray, str, float, float]
"""The fields of a ``Candidate``, but for its relief."""

_USUAL_COUNTS = range(2, 11)
# The neighbour search compares all pairs in many columns, and some thirty clusterings are fitted.
_FEWEST_ROWS, _MOST_ROWS, _MOST_CELLS = 2000, 10_000, 2**21


def search_sample_size(matrix: Matrix) -> int:
    """How many of a matrix's rows a search can cover in a few seconds."""
    n_stored = matrix.nnz if sparse.issparse(matrix) else matrix.size
    return int(np.clip(_MOST_CELLS * matrix.shape[0] / max(n_stored, 1), _FEWEST_ROWS, _MOST_ROWS))


def search(
    matrix: Matrix,
    sweep: SweepResult,
    propose: Callable[[np.ndarray, list[int]], Iterator[Proposal]],
    *,
    sample_size: int,
    random_state: int = 0,
) -> Shortlist:
    """``sweep`` is that of k-means, up to its suggestion.

    ``propose`` takes rows and counts, and gives every method's clusterings, with those of k-means first.
    """
    rng = np.random.default_rng(random_state)
    sample, positions = draw_sample(matrix, sample_size, rng)
    with portion(0, 0.1):
        strict = survey_landscape(undo_rounding(sample))
    if strict is None:
        with portion(0.1, 1):
            picks = _pick_among_few(sample, propose(positions, [sweep.suggested or 1]))
        return Shortlist(picks, positions, None)

    landscape = strict.with_mutual_links() if sample.shape[1] > 1 else strict
    counts = sorted({*_USUAL_COUNTS, *sweep_candidates(sweep)})
    # In many columns nothing ranks the numbers of clusters better than the sweep has done.
    counts = (is_wide(sample) and sweep_candidates(sweep)) or counts
    with portion(0.1, 0.95):
        found = [
            Candidate(settings, labels, landscape.relief(labels), finding, bic, icl)
            for settings, labels, finding, bic, icl in propose(positions, counts)
        ]
    candidates = [each for each in found if each.n_clusters > 1]

    settings = {"method": found[0].method, "n_clusters": sweep.suggested}
    swept = next((each for each in candidates if each.settings == settings), None)
    with portion(0.95, 0.95):
        are_apart = swept is not None and stand_apart(sample, swept.labels)
        has_groups = (
            are_apart
            or has_two_peaks(strict, candidates)
            or (swept is not None and has_valley(sample, candidates))
            or has_groups_in_ranks(sample, rng)
        )

    def pick(chosen: Candidate) -> Pick:
        has_gaps = chosen.relief.has_gaps or (chosen is swept and are_apart)
        relief = None if has_gaps else strict.relief(chosen.labels)
        return Pick(chosen.settings, chosen.labels, chosen.finding, relief)

    chosen = choose(candidates, swept, are_apart=are_apart, is_wide=is_wide(sample)) if has_groups else []
    return Shortlist([*map(pick, chosen)], positions, landscape)


def _pick_among_few(sample: Matrix, proposals: Iterator[Proposal]) -> list[Pick]:
    """With too few distinct rows for a density, only clusters that are plainly separate count."""
    settings, labels, finding, *_ = next(proposals)
    return [Pick(settings, labels, finding)] if stand_apart(sample, labels) else []
