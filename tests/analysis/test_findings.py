"""A test that some table raises nothing also shows a table, much like it, that does."""

import tracemalloc
from dataclasses import dataclass
from itertools import permutations

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from sklearn.datasets import load_iris, load_wine
from sklearn.metrics import adjusted_rand_score

import clusterlab as cl
from clusterlab._analysis.advice.findings import Evidence, find
from clusterlab._analysis.core.data import read_data
from clusterlab._analysis.core.space import Space
from clusterlab._findings import MISLEADING, NOTE, WORTH_A_LOOK, Finding, ranked
from tests.tables import awkward


@dataclass
class Look:
    """A table under some settings, with its clusters and findings."""

    evidence: Evidence
    k: int

    def __post_init__(self):
        self.settings, self.labels = self.evidence.settings, self.evidence.labels
        self.findings = ranked(find(self.evidence))
        self.warnings = [finding for finding in self.findings if finding.gravity > NOTE]
        self.kinds = [finding.kind for finding in self.findings]

    def press_all(self):
        """The look after each warning's button in turn. They must come to an end."""
        now = self.press()
        for _ in range(5):
            now = now.press() if now.warnings else now
        assert not now.warnings
        return now

    def press(self, finding=None):
        """The look after a button, by default the one in view. Its finding must be gone."""
        finding = finding or self.warnings[0]
        assert finding.remedy
        after = look_at(k=self.k, **(self.settings | finding.changes))
        assert finding.text not in [each.text for each in after.findings]
        return after


def look_at(data, k, labels=None, **settings):
    """Under a named scale, where nothing is done unasked."""
    scale = "standard" if data.source.is_table else "none"
    space = Space(**{"data": data, "scale": scale} | settings).fit()
    settings = vars(space.settled) | {"columns": [column.key for column in space.prepared.columns]}
    labels = cl.kmeans(space.matrix, k).labels if labels is None else labels
    return Look(Evidence(space.source, space.prepared, settings, labels), k)


def look(data, k=2, labels=None, **settings):
    return look_at(read_data(data), k, labels, **settings)


@pytest.fixture(params=range(4))
def rng(request):
    return np.random.default_rng(request.param)


def patients(rng, n=150, **more):
    """Three measurements without groups."""
    measured = {"height": rng.normal(170, 9, n), "pulse": rng.normal(70, 8, n), "iron": rng.normal(18, 3, n)}
    return pd.DataFrame(measured | more)


def two_kinds(rng, n=160, **more):
    kind = np.arange(n) % 2
    return pd.DataFrame({"span": rng.normal(30 + 12 * kind, 1.5), "depth": rng.normal(9, 1, n)} | more), kind


def spending(rng, n=500):
    kind = np.arange(n) % 2
    means = np.array([[7, 7, 4.5, 4.5], [4.5, 4.5, 7, 7]])[kind]
    return pd.DataFrame(np.exp(rng.normal(means, 1.1)).round() + 1, columns=list("abcd")), kind


# Skew


def test_skewed_amounts_are_offered_logs_which_find_the_groups(rng):
    table, kind = spending(rng)
    before = look(table)
    (finding,) = before.warnings  # In particular, the tails are not called outliers.
    assert (finding.text, finding.remedy) == ('"a", "b", "c" and "d" are very skewed.', "Take logs")
    assert (finding.kind, finding.gravity) == ("skew", MISLEADING)
    after = before.press()
    assert adjusted_rand_score(kind, after.labels) > 0.85
    assert not after.findings


def test_logs_keep_other_transforms_and_spare_even_columns(rng):
    table = spending(rng)[0].assign(height=rng.normal(170, 9, 500))
    changes = look(table, transform={"a": "rank"}).warnings[0].changes
    assert changes == {"transform": {"a": "rank", "b": "log", "c": "log", "d": "log"}}


def test_logs_are_offered_for_amounts_with_zeros(rng):
    visits = np.floor(rng.lognormal(1.5, 1.3, 400))
    before = look(patients(rng, 400, visits=visits), 4)
    assert before.warnings[0].text == '"visits" is very skewed.'
    assert not before.press().warnings


def test_without_scaling_every_column_is_logged_so_that_none_drowns_the_rest(rng):
    table = spending(rng)[0].assign(height=rng.normal(170, 9, 500))
    finding = look(table.to_numpy()).warnings[0]
    assert (finding.remedy, finding.changes) == ("Take logs of all", {"transform": "log"})


def test_a_wide_table_of_skewed_counts_is_logged_as_a_whole(rng):
    counts = pd.DataFrame(rng.poisson(rng.lognormal(4, 1.2, (120, 300))))
    assert [each.changes for each in look(counts).warnings] == [{"transform": "log"}]


def test_a_small_distant_group_is_neither_skew_nor_a_mistake(rng):
    size = np.where(np.arange(300) < 27, rng.normal(400, 20, 300), rng.normal(40, 4, 300))
    assert not look(patients(rng, 300, size=size)).findings
    assert look(patients(rng, 300, size=np.r_[size[0], size[27:], size[-26:]])).kinds == ["extreme cells"]


def test_a_small_group_just_past_the_rest_is_no_skew(rng):
    assert "skew" not in look(patients(rng, 2000, size=rng.normal(8 * (np.arange(2000) < 40)))).kinds


def test_one_skewed_column_among_many_that_does_not_shape_the_clusters_is_no_warning(rng):
    kind = np.arange(400) % 2
    table = pd.DataFrame(rng.normal(3 * kind[:, None], size=(400, 12))).assign(fee=rng.lognormal(3, 1, 400))
    assert [(each.gravity, each.kind) for each in look(table).findings] == [(NOTE, "skew")]


# Extreme cells and tiny clusters


@pytest.mark.parametrize("factor", [10, 1000, -10])
def test_a_mistyped_cell_is_named_and_setting_it_aside_finds_the_groups(rng, factor):
    table, kind = two_kinds(rng)
    table.index = pd.Index([f"bird {i}" for i in range(160)], name="bird")
    table.loc["bird 41", "span"] = 42 * factor
    before = look(table)
    (finding,) = before.warnings
    assert finding.text == f'bird 41 has {42 * factor:,} in "span", far from every other row.'
    assert (finding.gravity, finding.changes) == (MISLEADING, {"set_aside": [41]})
    after = before.press()
    assert adjusted_rand_score(np.delete(kind, 41), after.labels) == 1
    assert not after.findings


def test_rows_are_set_aside_by_input_position_beside_those_already_there(rng):
    table = two_kinds(rng)[0]
    table.loc[[2, 3], "depth"] = np.nan
    table.loc[50, "span"], table.loc[90, "depth"] = 4200, 900
    before = look(table, 3, set_aside=[10])
    assert before.warnings[0].changes == {"set_aside": [10, 50, 90]}
    assert all(words in before.warnings[0].text for words in ("50", "90", '"span"', '"depth"'))
    assert not before.press().warnings


def test_a_mistyped_cell_in_a_mildly_skewed_column_is_not_called_skew(rng):
    table = patients(rng, 300, fee=rng.lognormal(3, 0.4, 300))
    table.loc[5, "fee"] = 3000
    assert [(each.kind, each.changes) for each in look(table).warnings] == [
        ("extreme cells", {"set_aside": [5]})
    ]


def test_a_mistyped_cell_is_found_beyond_the_sample_and_without_clusters():
    values = np.random.default_rng(0).normal(size=(150_000, 2))
    for row in (17, 70_001, 149_999):
        table = pd.DataFrame(values.copy(), columns=["a", "b"])
        table.loc[row, "b"] = 5000
        (finding,) = look(table, labels=np.full(len(table), -1)).findings
        assert finding.changes == {"set_aside": [row]}


@pytest.mark.parametrize("form", [np.asarray, sparse.csr_array])
def test_a_tiny_remote_cluster_is_named_though_no_one_cell_is_extreme(rng, form):
    values = rng.normal(size=(200, 40))
    values[[8, 60]] += 5
    values[[8, 60], 7] = 7
    labels = np.isin(np.arange(200), [8, 60]).astype(int)
    before = look(form(values), labels=labels)
    (finding,) = before.findings
    assert (finding.kind, finding.gravity) == ("tiny clusters", MISLEADING)
    among_three = look(form(values), labels=np.where(labels, 2, np.arange(200) % 2))
    assert [each.gravity for each in among_three.findings] == [WORTH_A_LOOK]
    assert finding.text == 'Row 8 and Row 60 form a tiny cluster, which differs most in "Column 7".'
    assert not before.press().findings


def test_the_end_of_a_tail_is_not_remote(rng):
    values, is_last = np.sort(rng.normal(size=5000)), np.arange(5000) >= 4997
    assert not look(values, labels=is_last.astype(int)).findings
    assert look(values + 3.5 * is_last, labels=is_last.astype(int)).kinds == ["tiny clusters"]


def test_many_small_clusters_are_not_tiny(rng):
    values, is_far = rng.normal(size=(200, 40)), np.arange(200) < 2
    values[is_far] += 5
    assert not look(values, labels=np.arange(200) // 2).findings
    assert look(values, labels=is_far.astype(int)).kinds == ["tiny clusters"]


# Flags, codes and identifiers


@pytest.mark.parametrize("values", [(0, 1), (1, 2), (-0.5, 0.5)])
def test_clusters_that_repeat_a_flag_are_said_to(rng, values):
    before = look(patients(rng, 300, insured=rng.choice(values, 300)))
    assert before.warnings[0].text == 'The clusters merely repeat "insured".'
    after = before.press()
    assert after.settings["columns"] == ["height", "pulse", "iron"]
    assert not after.findings


def test_clusters_that_subdivide_flags_are_said_to(rng):
    table = patients(rng, 400, insured=rng.integers(2, size=400), smokes=rng.integers(2, size=400))
    before = look(table, 6)
    assert (before.warnings[0].kind, before.warnings[0].gravity) == ("repeated column", WORTH_A_LOOK)
    assert before.press().settings["categories"] == ("insured", "smokes")


def test_a_column_that_truly_separates_is_no_repeat(rng):
    table, kind = two_kinds(rng)
    assert not look(table).findings
    assert not look(table.assign(banded=kind)).findings
    assert not look({"banded": kind}).findings
    assert look(table.assign(banded=rng.permutation(kind)).drop(columns="span")).kinds == ["repeated column"]


def test_leaving_out_a_repeated_category_does_not_bring_an_offer_to_include_it(rng):
    wards = {f"ward {j}": rng.choice(["east", "west"], 300) for j in range(4)}
    offered = look(patients(rng, 300, **wards))
    assert offered.kinds == ["left-out categories"]
    offered.press_all()


@pytest.mark.parametrize("values", [[1, 2], [1, 2, 3], range(5), range(1, 9), [104, 211, 305, 418]])
def test_a_code_is_asked_about(rng, values):
    table = two_kinds(rng, clinic=rng.choice(values, 160), arm=rng.integers(1, 3, 160))[0]
    before = look(table, labels=np.arange(160) % 2, categories=["arm"])
    (finding,) = before.warnings
    assert finding.kind == "codes"
    assert finding.changes == {"columns": ["span", "depth"], "categories": ["arm", "clinic"]}
    assert not before.press().findings


def test_counts_ratings_doses_and_ordered_steps_are_not_codes(rng):
    stage = rng.integers(1, 6, 300)
    table = patients(
        rng,
        300,
        children=rng.poisson(1.2, 300),
        grade=rng.binomial(8, 0.5, 300) + 1,
        dose=rng.choice([0, 10, 20, 50], 300),
        stage=stage,
        size=rng.normal(stage, 1),
    )
    (finding,) = [
        each for each in look(table.assign(ward=rng.integers(1, 4, 300)), 3).findings if each.kind == "codes"
    ]
    assert finding.changes["categories"] == ["ward"]


@pytest.mark.parametrize("n_items", [2, 8])
@pytest.mark.parametrize("k", [2, 5])
def test_a_survey_is_not_nagged(rng, n_items, k):
    items = {f"item {j}": rng.choice(5, 200, p=rng.dirichlet([4] * 5)) + 1 for j in range(n_items)}
    for table in (items, items | {"age": rng.integers(18, 80, 200)}):
        now = look(table, k)
        assert not now.findings
        assert now.settings["columns"] == list(table)
    assert look(items | {"item 0": np.r_[555, items["item 0"][1:]]}, k).kinds == ["extreme cells"]


ISSUED = {
    "a count with holes": lambda rng: rng.permutation(170)[:150] + 40,
    "sorted": lambda rng: np.sort(rng.choice(50_000, 150, replace=False)),
    "in steps": lambda rng: np.arange(150) * 10 + 3,
    "long": lambda rng: rng.choice(9_000_000, 150, replace=False) + 1_000_000,
    "visits": lambda rng: np.repeat(np.arange(30) + 1, 5),
    "litters": lambda rng: rng.permutation(25)[np.sort(rng.integers(25, size=150))],
    "panel": lambda rng: np.repeat(np.sort(rng.choice(45, 15, replace=False)) + 300, 10),
    "households": lambda rng: np.repeat(rng.choice(5000, 75, replace=False), 2),
    "shuffled visits": lambda rng: rng.choice(rng.choice(8000, 30, replace=False) + 41_000, 150),
}


@pytest.mark.parametrize("make", ISSUED.values(), ids=ISSUED)
def test_an_identifier_is_known_by_its_values(rng, make):
    before = look(patients(rng, ref=make(rng)))
    assert before.warnings[0].kind == "identifiers"
    assert before.press().settings["columns"] == ["height", "pulse", "iron"]


MEASURED = {
    "age": lambda rng, n: rng.integers(18, 90, n),
    "age from birth": lambda rng, n: rng.integers(0, 90, n),
    "income": lambda rng, n: rng.normal(52_000, 9000, n).round(),
    "salary": lambda rng, n: rng.integers(60, 180, n) * 500,
    "price": lambda rng, n: rng.integers(10, 99, n) * 100 - 1,
}


@pytest.mark.parametrize("make", MEASURED.values(), ids=MEASURED)
@pytest.mark.parametrize("n", [150, 2000])
def test_a_table_sorted_by_a_measurement_keeps_it_and_is_not_nagged(rng, make, n):
    table = patients(rng, n, amount=np.sort(make(rng, n)))
    assert not look(table).findings
    now = look(table.assign(ref=rng.choice(9_000_000, n, replace=False) + 1_000_000))
    assert now.kinds == ["identifiers"]
    assert now.press().settings["columns"] == list(table)


def test_years_are_asked_about_under_any_name(rng):
    before = look(patients(rng, wave=rng.integers(1995, 2020, 150)))
    assert before.warnings[0].kind == "years"
    assert not before.press().findings


def test_an_identifier_that_the_user_asked_for_is_not_questioned(rng):
    numbers = ISSUED["sorted"](rng)
    assert not look(patients(rng, id=numbers), columns=["id", "height"]).findings
    assert look(patients(rng, ref=numbers), columns=["ref", "height"]).kinds == ["identifiers"]


def test_leaving_a_column_out_keeps_the_other_choices(rng):
    table = patients(rng, ref=ISSUED["sorted"](rng))
    before = look(table, columns=["iron", "ref", "pulse"], transform={"iron": "log"}, scale="robust")
    assert before.press().settings == before.settings | {
        "columns": ["iron", "pulse"],
        "kinds": {"ref": "identifier"},
    }


# Gaps and categories


def test_scattered_gaps_are_offered_the_median(rng):
    kind = np.arange(240) % 2
    values = rng.normal(4 * kind[:, None], size=(240, 15))
    values[rng.random(values.shape) < 0.07] = np.nan
    before = look(pd.DataFrame(values))
    assert (
        before.warnings[0].text == f"{np.isnan(values).any(axis=1).sum()} of 240 rows are set aside for gaps."
    )
    assert before.warnings[0].changes == {"missing": "median"}
    after = before.press()
    assert adjusted_rand_score(kind, after.labels) == 1
    assert not after.findings


def test_the_one_column_at_fault_is_offered_to_be_left_out(rng):
    table = patients(rng, scan=np.where(np.arange(150) % 5 < 2, np.nan, rng.normal(size=150)))
    assert look(table).warnings[0].text == '60 of 150 rows are set aside for gaps in "scan".'
    table.loc[[0, 2], "iron"] = np.nan
    before = look(table)
    assert before.warnings[0].text.endswith('59 of them only for gaps in "scan".')
    assert len(before.press().labels) == 148


def test_text_that_is_read_as_numbers_and_gaps_does_not_go_in_and_out_for_ever(rng):
    now = look(patients(rng, siblings=rng.choice(["0", "1", "2", "3", "4+"], 150)))
    assert "numbers as text" in now.kinds
    now.press_all()


def test_a_few_gaps_empty_rows_and_rows_set_aside_are_no_finding(rng):
    table = patients(rng)
    table.iloc[100:] = table.iloc[:3, 0] = table.iloc[10:40, 1] = np.nan
    assert not look(table, set_aside=list(range(10, 40))).findings
    assert look(table).kinds == ["gaps"]


@pytest.mark.parametrize(("n_categories", "gravity"), [(1, NOTE), (3, NOTE), (5, WORTH_A_LOOK)])
def test_left_out_categories_are_graver_the_more_of_the_table_they_are(rng, n_categories, gravity):
    answers = {f"answer {j}": rng.choice(list("xyz"), 150) for j in range(n_categories)}
    others = {
        "remark": [f"seen on day {i}" for i in range(150)],
        "nurse id": rng.choice(list("pqrs"), 150),
        "street": [f"lane {i % 45}" for i in range(150)],
        "target": np.arange(150) % 2,
    }
    before = look(patients(rng, **answers, **others))
    (finding,) = before.findings
    assert (finding.kind, finding.gravity) == ("left-out categories", gravity)
    assert before.press(finding).settings["columns"] == ["height", "pulse", "iron", *answers]


# Whole tables


def test_the_buttons_lead_from_codes_and_amounts_to_logs_of_the_amounts(rng):
    table, kind = spending(rng)
    now = look(table.assign(outlet=kind + 1, district=rng.choice([1, 2, 3], 500, p=[0.2, 0.1, 0.7])), 5)
    now = now.press_all()
    assert now.settings["columns"] == list("abcd")
    assert now.settings["transform"] == dict.fromkeys("abcd", "log")
    assert not now.settings["set_aside"]


@pytest.mark.parametrize("k", [2, 3, 4, 5])
def test_clean_tables_raise_no_warning(k):
    for table in (load_iris(as_frame=True).frame, load_wine(as_frame=True).frame, cl.datasets.penguins()):
        assert not look(table, k).warnings
    wine = load_wine().data
    assert not look(wine, k).warnings
    wine[7, -1] *= 100
    assert look(wine, k).kinds == ["extreme cells"]


def test_documents_embeddings_and_noise_raise_nothing(rng):
    documents = cl.datasets.topics(random_state=int(rng.integers(99))).data
    noise = rng.normal(size=(300, 64))
    embeddings = noise / np.linalg.norm(noise, axis=1, keepdims=True)
    wide = pd.DataFrame(rng.normal(size=(40, 1500)))
    for data in (documents, documents.toarray(), noise, noise[:30, :2], embeddings, wide):
        assert not look(data, 4).findings
    noise[3] += 5
    assert look(noise, labels=(np.arange(300) == 3).astype(int)).kinds == ["tiny clusters"]


def test_sparse_data_is_not_made_dense():
    rng = np.random.default_rng(0)
    places = np.repeat(np.arange(3000), 5), rng.integers(50_000, size=15_000)
    values = np.where(places[0] == 9, 100, rng.random(15_000))
    data = read_data(sparse.csr_array((values, places), shape=(3000, 50_000)))
    tracemalloc.start()
    now = look_at(data, 2, (np.arange(3000) == 9).astype(int))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert now.warnings[0].changes == {"set_aside": [9]}
    assert peak < 3000 * 50_000 * 8 / 20


def test_findings_of_reading_are_included_and_the_gravest_is_first(rng):
    table = spending(rng)[0].assign(tax=[f"{i},5" for i in range(500)], shop=rng.choice(["in", "out"], 500))
    now = look(table)
    assert now.kinds == ["numbers as text", "skew", "left-out categories"]


def test_findings_are_ranked_by_gravity_and_then_by_kind():
    expected = [("tied cut", MISLEADING), ("gaps", WORTH_A_LOOK), ("skew", WORTH_A_LOOK), ("layout", NOTE)]
    for order in permutations(expected):
        found = ranked(Finding(kind, "", gravity) for kind, gravity in order)
        assert [(each.kind, each.gravity) for each in found] == expected


@pytest.mark.parametrize("scale", ["standard", "robust", "none", "unit-rows"])
def test_every_button_is_accepted_on_awkward_tables_under_any_labels(rng, scale):
    assert sum(press_buttons_of_awkward_tables(rng, scale, n) for n in (1, 2, 13, 90)) > 0


def press_buttons_of_awkward_tables(rng, scale, n):
    n_pressed = 0
    columns = {
        "huge": rng.lognormal(0, 2, n) * 1e120,
        "tiny": rng.normal(size=n) * 1e-200,
        "same": np.ones(n),
        "flag": np.arange(n) % 2,
        "code": rng.integers(1, 4, n),
        "gappy": np.where(np.arange(n) % 4 == 1, np.nan, rng.normal(size=n)),
        "typo": np.where(np.arange(n) == 0, 1e9, rng.normal(size=n)),
        "ref": np.arange(n) * 3 + 7,
        "word": rng.choice(["p", "q"], n),
    }
    for _ in range(4):
        chosen = ["typo", *rng.choice(list(columns), 3, replace=False).tolist()][rng.integers(2) :]
        data = read_data(pd.DataFrame({name: columns[name] for name in chosen}))
        settings = {"scale": scale, "missing": str(rng.choice(["drop", "median"]))}
        n_rows = Space(data, **settings).fit().n_rows
        for labels in (np.full(n_rows, -1), np.zeros(n_rows, int), rng.integers(-1, 3, n_rows)):
            now = look_at(data, 2, labels, **settings)
            for finding in now.findings:
                assert Space(**(now.settings | finding.changes)).fit().n_rows
                n_pressed += 1
    return n_pressed


def test_a_level_that_several_categories_share_is_named(rng):
    insured = rng.random(600) < 0.75
    table = pd.DataFrame({"age": rng.normal(50, 9, 600), "premium": insured * rng.normal(80, 9, 600)})
    table["plan"] = np.where(insured, rng.choice(["basic", "full"], 600), "none")
    for extra in ("dental", "travel", "eyes"):
        table[extra] = np.where(insured, rng.choice(["yes", "no"], 600), "no plan")
    seen = look(table, columns=list(table))
    (finding,) = [each for each in seen.findings if each.kind == "shared levels"]
    assert "plan: none" in finding.text
    assert seen.press(finding).settings["columns"] == ["age", "premium", "plan"]
    assert "shared levels" not in look(table, 5, columns=list(table)).kinds


@pytest.mark.parametrize(
    ("make", "kind"),
    [(awkward.hours, "angles"), (awkward.copies, "redundant columns"), (awkward.uneven_totals, "row totals")],
)
def test_what_is_unsure_is_asked_and_the_button_finds_the_groups(make, kind):
    for seed in range(10):
        table, group = make(np.random.default_rng(seed))
        before = look(table, int(group.max()) + 1, scale="auto")
        assert before.warnings[0].kind == kind, seed
        assert adjusted_rand_score(group, before.press().labels) > 0.85, seed
