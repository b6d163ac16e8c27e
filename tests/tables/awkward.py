"""Tables that go wrong unless they are prepared. Each maker gives a table and its true groups."""

import io

import numpy as np
import pandas as pd

AGREEMENT = ["Strongly disagree", "Disagree", "Neutral", "Agree", "Strongly agree"]
OPINIONS = np.array([[1, 1, 1, -1, -1, 0, 1, -1], [-1, -1, 1, 1, 1, -1, 0, 1], [1, -1, -1, 1, -1, 1, -1, 0]])


def draw_groups(rng, n_rows, n_groups):
    return rng.permutation(n_rows) % n_groups


def through_csv(table):
    return pd.read_csv(io.StringIO(table.to_csv(index=False)))


def ratings(rng, top=5):
    group = draw_groups(rng, 240, 3)
    scores = rng.normal((top + 1) / 2 + 0.35 * (top - 1) * OPINIONS[group], 0.15 * top)
    return pd.DataFrame(
        scores.round().clip(1, top).astype(int), columns=[f"item {j}" for j in range(8)]
    ), group


def in_words(rng):
    table, group = ratings(rng)
    return table.map(lambda rank: AGREEMENT[rank - 1]).mask(
        rng.random(table.shape) < 0.02, "Don't know"
    ), group


def declared_order(rng):
    table, group = ratings(rng, 6)
    grades = pd.CategoricalDtype(["ash", "tin", "iron", "bronze", "silver", "gold"], ordered=True)
    return table.map(lambda rank: grades.categories[rank - 1]).astype(grades), group


def no_answers(rng):
    top, code = [(5, 9), (7, 99), (4, -1), (7, -9)][rng.integers(4)]
    table, group = ratings(rng, top)
    return table.mask(rng.random(table.shape) < 0.03, code), group


def two_sizes(rng):
    group = draw_groups(rng, 200, 2)
    return pd.DataFrame(
        {"length": rng.normal(20 + 9 * group, 1.2), "depth": rng.normal(9 + 4 * group, 1)}
    ), group


def far_gap_code(rng):
    table, group = two_sizes(rng)
    return table.mask((rng.random((200, 1)) < 0.08) & [False, True], -999), group


def scattered_gaps(rng):
    group = draw_groups(rng, 150, 3)
    table = pd.DataFrame(rng.normal(rng.normal(size=(3, 60))[group])).add_prefix("assay ")
    return table.mask(rng.random(table.shape) < 0.02), group


def stray_cells(rng):
    table, group = two_sizes(rng)
    table = table.round(2).astype({"length": object}).assign(depth=rng.normal(9, 1, 200))
    table.loc[rng.choice(200, 3), "length"] = ["#VALUE!", "-", "see note"]
    return through_csv(table), group


def durations(rng):
    group = draw_groups(rng, 210, 3)
    waited = pd.to_timedelta(rng.normal(30 + 60 * group, 6).round(), unit="min")
    return pd.DataFrame({"waited": waited, "items": rng.normal(9 + 3 * group, 1)}), group


def islands(rng):
    """The first group lies across longitude 180."""
    group = draw_groups(rng, 210, 3)
    north, east = rng.normal(np.array([[52, 180], [55, 166], [54, -165]])[group], [0.7, 1.5]).T
    return pd.DataFrame({"site_lon": (east + 180) % 360 - 180, "site_lat": north}), group


def survey_weights(rng):
    table, group = two_sizes(rng)
    name = ["sample_weight", "SurveyWt", "pweight"][rng.integers(3)]
    return table.assign(**{name: rng.choice([0.3, 1.8], 200) * rng.normal(1, 0.03, 200)}), group


def flags_and_codes(rng):
    table, group = two_sizes(rng)
    flags = {name: (rng.random(200) < share).astype(int) for name, share in [("member", 0.5), ("staff", 0.1)]}
    return table.assign(**flags, region=rng.integers(1, 5, 200), born=rng.choice([1950, 1990], 200)), group


def spending(rng):
    group = draw_groups(rng, 300, 2)
    amounts = rng.lognormal(np.array([[7, 7, 4, 4], [4, 4, 7, 7]])[group], 1)
    return pd.DataFrame(amounts.round(2), columns=["bread", "milk", "soap", "paper"]), group


def vectors_in_text(rng):
    group = draw_groups(rng, 90, 3)
    vectors = rng.normal(rng.normal(size=(3, 12))[group], 0.3)
    cells = vectors.tolist() if rng.integers(2) else list(vectors)
    return through_csv(pd.DataFrame({"title": [f"Page {at}" for at in range(90)], "vector": cells})), group


def hours(rng):
    """The first group lies across midnight."""
    group = draw_groups(rng, 240, 2)
    table = {"start_hour": rng.normal(11 * group, 1.5) % 24, "minutes": rng.normal(30 + 5 * group, 9)}
    return pd.DataFrame(table), group


def copies(rng):
    group, size = draw_groups(rng, 240, 2), rng.normal(size=240)
    table = {f"size in unit {j}": 3**j * rng.normal(50 + size, 0.04) for j in range(5)}
    return pd.DataFrame(table).assign(shape=rng.normal(8 * group)), group


def uneven_totals(rng):
    group = draw_groups(rng, 180, 3)
    rates = rng.gamma(2, 1, 90) * np.where(np.arange(90) // 15 == np.arange(3)[:, None], 3, 1)
    return pd.DataFrame(rng.poisson(rates[group] * rng.lognormal(2, 0.9, (180, 1)))).add_prefix("otu"), group


def two_sites(rng):
    group, site = draw_groups(rng, 240, 2), draw_groups(rng, 240, 2)
    values = rng.normal(np.outer(group, 3 * (np.arange(20) < 4)) + np.outer(site, rng.normal(0, 4, 20)))
    return pd.DataFrame(values).add_prefix("m").assign(site=site + 1), group


SURE = [
    in_words, declared_order, no_answers, far_gap_code, scattered_gaps, stray_cells, durations, islands,
    survey_weights, flags_and_codes, spending, vectors_in_text,
]  # fmt: skip
