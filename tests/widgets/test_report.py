"""The report, read as a browser would read it."""

import base64
import re
from html.parser import HTMLParser

import numpy as np
import pytest
from scipy.spatial.distance import pdist, squareform

import clusterlab as cl
from tests.widgets.notebooks import customers
from tests.widgets.requests import send

HOSTILE = "<script>alert(1)</script> & {title}"

pytestmark = pytest.mark.panels(but=["sweep"])


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.texts, self.rows = [], [], []
        self.feed(html)

    def handle_starttag(self, tag, _):
        self.tags.append(tag)
        self.rows += [[]] if tag == "tr" else []

    def handle_data(self, text):
        self.texts.append(text)
        if self.rows and text.strip():
            self.rows[-1].append(text.strip())


@pytest.fixture(scope="module")
def made(tmp_path_factory):
    table = customers().rename(columns={"age": HOSTILE})
    table["email"] = [f"person{number}@example.org" for number in table.customer_id]
    w = cl.ClusterExplorer(table, 4, set_aside=[3])
    w.make_cluster([7])
    w.names, w.n_groups, w.color_by = {0: HOSTILE}, 2, "email"
    folder = tmp_path_factory.mktemp("report")
    w.save_report(folder / "report.html", title=HOSTILE)
    assert send(w, "order_report", ticket="first") is None
    result = w.to_frame(), (folder / "report.html").read_text("utf-8"), w._report["html"]
    w.close()
    return result


def test_it_has_its_parts_in_order_no_script_and_the_users_text_as_text(made):
    page = Page(made[1])
    assert not {"script", "iframe", "object"} & {*page.tags}
    parts = [HOSTILE, "What sets each apart", "Map", "Heatmap", "Method", "Code"]
    assert sorted(places := [*map(page.texts.index, parts)]) == places
    assert f"0. {HOSTILE}" in page.texts
    assert "5 segments of 239 rows" in made[2]


def test_its_figures_are_those_of_pandas(made):
    frame, rows = made[0].query("cluster >= 0"), Page(made[1]).rows
    sizes = {int(re.search(r"\d+", row[0])[0]): int(row[3]) for row in rows[1:6]}
    assert sizes == frame.cluster.value_counts().to_dict()
    n_checked = 0
    for section in made[1].split("<section")[1:]:
        is_in = frame.cluster == int(re.search(r"<h3>\D*(\d+)", section)[1])
        for column, measure, *shown in (
            row[:4] for row in Page(section).rows[1:] if row[1] in ("(mean)", "(median)")
        ):
            for text, cells in zip(shown, (frame[column][is_in], frame[column][~is_in]), strict=True):
                assert float(text.replace("\u2212", "-")) == np.round(
                    cells.agg(measure[1:-1]), len(text.partition(".")[2])
                )
                n_checked += 1
    assert n_checked >= 16


def test_it_gives_no_row_away(made):
    frame, html, _ = made
    pictures = [base64.b64decode(each).decode() for each in re.findall(r'svg\+xml;base64,([^"]+)', html)]
    words = " ".join([*Page(html).texts, *(text for each in pictures for text in Page(each).texts)])
    assert "too few rows to describe" in words
    assert not any(
        text in words for text in ["person", *map(str, frame.customer_id[[3, 7]]), str(frame.spend[7])]
    )
    assert ["Cluster 4 (1)" in "".join(Page(each).texts) for each in pictures] == [True, False]
    assert pictures[0].count("<use") + pictures[0].count("<path") < len(frame) / 2


def test_examples_are_given_when_asked_for(tmp_path):
    cl.ClusterExplorer(customers(), 2).save_report(tmp_path / "report.html", examples=True)
    assert re.search(r"For example: #5\d{3}", (tmp_path / "report.html").read_text("utf-8"))


def report_of(w, folder):
    w.save_report(folder / "report.html")
    return " ".join(Page((folder / "report.html").read_text("utf-8")).texts)


SHOPPERS = customers(120).assign(shop=["north", "south"] * 60).drop(columns="customer_id")
NUMBERS = SHOPPERS.drop(columns="shop")
STEPS = {
    "Gaps were filled with their column's median.": (
        SHOPPERS.assign(age=SHOPPERS.age.mask(SHOPPERS.index < 3)),
        {"missing": "median"},
    ),
    "We took logs of spend.": (SHOPPERS, {"transform": {"spend": "log"}}),
    "Each level of a category entered as an indicator.": (SHOPPERS, {"columns": list(SHOPPERS)}),
    "The means of the batches in shop were made equal.": (SHOPPERS, {"batch": "shop"}),
    "We kept the first 2 principal components.": (SHOPPERS, {"n_components": 2}),
    "The 2 clusters were given, and not found here.": (SHOPPERS, {"labels": "shop"}),
    "We clustered 120 rows by the distances that were given for them.": (
        squareform(pdist(NUMBERS)),
        {"metric": "precomputed"},
    ),
}


@pytest.mark.parametrize("sentence", STEPS)
def test_the_method_tells_a_step_only_if_it_was_taken(sentence, tmp_path):
    data, settings = STEPS[sentence]
    text = report_of(cl.ClusterExplorer(data, **settings), tmp_path)
    assert [each for each in STEPS if each in text] == [sentence]


def test_a_segment_that_no_column_sets_apart_has_no_rule_and_says_so(tmp_path):
    twins = NUMBERS.loc[NUMBERS.index.repeat(2)].reset_index(drop=True)
    text = report_of(cl.ClusterExplorer(twins, labels=[0, 1] * 120), tmp_path)
    assert text.count("No column on its own sets these rows apart.") == 2
    assert "Rule:" not in text


def test_a_segment_of_texts_is_told_by_its_words(tmp_path):
    notes = np.where(NUMBERS.spend > 6, "my parcel came late again", "please refund this broken kettle")
    table = NUMBERS.assign(note=[f"{note}, order {number}" for number, note in enumerate(notes)])
    text = report_of(cl.ClusterExplorer(table, labels=np.where(NUMBERS.spend > 6, 0, 1)), tmp_path)
    first_words = re.findall(r"Words in note: +(\w+)", text)
    assert sorted(note for note in set(notes) for word in first_words if word in note) == sorted(set(notes))
