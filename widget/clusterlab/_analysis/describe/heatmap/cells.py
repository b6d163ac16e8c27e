"""Each band's mean of each column."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np
from scipy import sparse

from clusterlab._analysis.core.space import FittedSpace
from clusterlab._analysis.describe.describers import read_levels
from clusterlab._analysis.describe.groups import Groups
from clusterlab._analysis.describe.heatmap.bands import Bands
from clusterlab._analysis.describe.heatmap.columns import HeatColumn
from clusterlab._analysis.describe.words import terms_in
from clusterlab._arrays import group_sums, row_spans
from clusterlab._kernels.progress import checkpoint
from clusterlab._methods.agreement import contingency_table

_CELLS_AT_ONCE = 1 << 17


class Cells(NamedTuple):
    """The first two are bands x columns, with NaN where a band has only gaps."""

    means: np.ndarray
    """In the user's units."""
    scores: np.ndarray
    """How far that is from the column's mean, in standard deviations of its rows."""
    overall: np.ndarray


def measure_cells(space: FittedSpace, bands: Bands, columns: Sequence[HeatColumn]) -> tuple[Cells, bool]:
    """Also says whether any column is scored after its transform, which is how it was clustered."""
    shape = len(bands), len(columns)
    cells = Cells(np.empty(shape), np.empty(shape), np.empty(len(columns)))

    def fill(places: list[int], found: Cells) -> None:
        for whole, part in zip(cells, found, strict=True):
            whole[..., places] = part

    source, rows = space.source, space.prepared.rows
    if places := [at for at, each in enumerate(columns) if each.kind in ("amount", "flag")]:
        places.sort(key=lambda at: columns[at].column.position)  # In their own order, all need no copy.
        positions = np.array([columns[at].column.position for at in places])
        fill(places, _average(bands, len(places), lambda span: source.gather(positions, rows[span])))
    if places := [at for at, each in enumerate(columns) if each.kind == "coordinate"]:
        fill(
            places,
            _average_features(
                space.in_columns.original_rows,
                bands,
                [columns[at].at for at in places],
                len(space.in_columns.features),
            ),
        )
    for column in {each.column for each in columns if each.kind in ("level", "gaps")}:
        places = [
            at for at, each in enumerate(columns) if each.column == column and each.kind in ("level", "gaps")
        ]
        fill(places, _rates(space, bands, [columns[at] for at in places]))
    if places := [at for at, each in enumerate(columns) if each.kind == "word"]:
        fill(places, _word_rates(space, bands, [columns[at] for at in places]))
    if transformed := _transformed_features(space, columns):
        found = _average_features(
            lambda span: space.prepared.matrix[span],
            bands,
            [*transformed.values()],
            len(space.prepared.features),
        )
        cells.scores[:, [*transformed]] = found.scores
    return cells, bool(transformed)


def _transformed_features(space: FittedSpace, columns: Sequence[HeatColumn]) -> dict[int, int]:
    """By place in the heatmap, the column of the clustered matrix that has its transformed values."""
    if not (space.settled.transform and space.prepared.is_reversible) or space.source.is_sparse:
        return {}
    features = {each.column: at for at, each in enumerate(space.prepared.features) if each.transform}
    amounts = ((place, each.column) for place, each in enumerate(columns) if each.kind == "amount")
    return {place: features[column] for place, column in amounts if column in features}


def _average_features(read: Callable[[slice], Any], bands: Bands, features: list[int], width: int) -> Cells:
    return _average(bands, len(features), lambda span: read(span)[:, features], width)


def _average(bands: Bands, width: int, read: Callable[[slice], Any], width_read: int = 0) -> Cells:
    """Sums are taken about a value of each column, since those about 0 would lose a large offset's digits."""
    sums, squares = np.zeros((len(bands), width)), np.zeros(width)
    counts, origin = np.repeat(bands.sizes[:, None], width, axis=1).astype(float), np.full(width, np.nan)
    for span in row_spans(len(bands.of_row), max(width, width_read), _CELLS_AT_ONCE, 1024):
        checkpoint()
        block, codes = read(span), bands.of_row[span]
        block = block.toarray() if sparse.issparse(block) else block
        is_known = np.isfinite(block)
        if np.isnan(origin).any():
            firsts = np.where(is_known.any(axis=0), block[is_known.argmax(axis=0), np.arange(width)], np.nan)
            origin = np.where(np.isnan(origin), firsts, origin)
        block = block - origin
        if not is_known.all():
            block[~is_known] = 0
            counts -= group_sums(1.0 - is_known, codes, len(bands))
        sums += group_sums(block, codes, len(bands))
        squares += np.einsum("ij,ij->j", block, block)
    with np.errstate(all="ignore"):
        means, overall = sums / counts, sums.sum(axis=0) / counts.sum(axis=0)
        scores = _scores(means, overall, squares / counts.sum(axis=0) - overall**2)
        # A band of zeros would be left with the rounding error of the origin.
        is_zero = abs(means + origin) <= 1e-11 * abs(origin)
    return Cells(np.where(is_zero, 0, means + origin), scores, overall + origin)


def _rates(space: FittedSpace, bands: Bands, columns: list[HeatColumn]) -> Cells:
    """Of one column of the table. A level's rate is among the rows that have any level."""
    column, wanted = columns[0].column, [each.at for each in columns if each.kind == "level"]
    values = space.source.values(column.position)
    if wanted or values.array is None:
        codes, levels = read_levels(space, column)
        places = np.append(np.full(len(levels), 1), 0)  # Gaps, then other levels, then the wanted ones.
        places[wanted] = 2 + np.arange(len(wanted))
        codes = places[codes]
    else:
        codes = np.isfinite(values.array[space.prepared.rows]).astype(np.intp)
    table = contingency_table(bands.of_row.astype(np.intp), codes, (len(bands), 2 + len(wanted)))
    is_level = np.array([each.kind == "level" for each in columns])
    hits = table[:, np.where(is_level, 1 + np.cumsum(is_level), 0)]
    counts = bands.sizes[:, None] - table[:, :1] * is_level
    with np.errstate(all="ignore"):
        rates, overall = hits / counts, hits.sum(axis=0) / counts.sum(axis=0)
        return Cells(rates, _scores(rates, overall, overall * (1 - overall)), overall)


def _word_rates(space: FittedSpace, bands: Bands, columns: list[HeatColumn]) -> Cells:
    """Among the texts that are not blank. Reading is slow, so past ``SAMPLE_ROWS`` each band is sampled."""
    sample = Groups(space.coordinates, bands.of_row, len(bands)).sample
    places, positions = {each.term: at for at, each in enumerate(columns)}, space.prepared.rows[sample.rows]
    hits, counts = np.zeros((len(bands), len(columns))), np.zeros((len(bands), 1))
    for span in row_spans(len(positions), 1, 1000):
        checkpoint()
        for band, text in zip(
            sample.codes[span].tolist(), space.source.cells(columns[0].column, positions[span]), strict=True
        ):
            counts[band] += bool(text.strip())
            for term in terms_in(text) & places.keys():
                hits[band, places[term]] += 1
    weights = sample.group_weights[:-1]
    with np.errstate(all="ignore"):
        rates, overall = hits / counts, weights @ hits / (weights @ counts)
        return Cells(rates, _scores(rates, overall, overall * (1 - overall)), overall)


def _scores(means: np.ndarray, overall: np.ndarray, variances: np.ndarray) -> np.ndarray:
    return (means - overall) / np.where(variances > 0, np.sqrt(variances), np.inf)
