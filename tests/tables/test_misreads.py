"""Files as people save them, read with pandas' defaults."""

import io
import re

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_array_equal

from clusterlab._tables import Prepared, read_source
from clusterlab.datasets import penguins

TABLE = penguins().iloc[::15, [0, 2, 3, 5]].reset_index(drop=True)
CLEAN = TABLE.iloc[:, 1:].to_numpy()
CSV = TABLE.to_csv(index=False)
HEADER, BODY = CSV.split("\n", 1)


def prepared_from(text, **options):
    return Prepared(read_source(pd.read_csv(io.StringIO(text), **options)), scale="none")


@pytest.mark.parametrize(
    "text",
    [
        TABLE.to_csv(),
        CSV + ",,,\n" * 100,
        f"{HEADER}\n,,,\n{BODY}",
        CSV.replace("\n", ",,\n"),
        CSV + "Source: field notes,,,\n",
        CSV.replace("Adelie", "Adélie"),
    ],
    ids=["index", "empty rows below", "empty row above", "empty columns", "note", "accents"],
)
def test_harmless_extras_give_the_clean_result(text):
    prepared = prepared_from(text)
    assert_array_equal(prepared.matrix, CLEAN)
    assert prepared.findings == []


def test_empty_rows_are_not_filled_with_medians():
    source = read_source(pd.read_csv(io.StringIO(CSV + ",,,\n" * 3)))
    assert Prepared(source, missing="median").n_rows == len(TABLE)


@pytest.mark.parametrize(
    ("text", "advice", "options"),
    [
        (TABLE.to_csv(index=False, sep=";"), 'sep=";"', {"sep": ";"}),
        (TABLE.to_csv(index=False, sep=";", decimal=","), 'decimal=","', {"sep": ";", "decimal": ","}),
        (TABLE.to_csv(index=False, sep="\t"), r'sep="\t"', {"sep": "\t"}),
        (TABLE.to_csv(index=False, sep="|"), 'sep="|"', {"sep": "|"}),
        (TABLE.to_csv(index=False, sep=" "), r'sep=r"\s+"', {"sep": r"\s+"}),
        (TABLE.to_csv(index=False, decimal=","), 'decimal commas, as in "39,1"', {"decimal": ","}),
        (f"Penguins,,,\n,,,\n{CSV}", '"Penguins" is probably a title', {"skiprows": 2}),
        (f"Penguins\n{CSV}", '"Penguins" is probably a title', {"skiprows": 1}),
        (f"{HEADER}\n,mm,mm,g\n{BODY}", '"mm" in row 0', {"skiprows": [1]}),
        (CSV + "end,of,the,data\n", f'"of" in row {len(TABLE)}', {"nrows": len(TABLE)}),
    ],
    ids=[
        "semicolons",
        "european",
        "tabs",
        "bars",
        "spaces",
        "commas",
        "title",
        "bare title",
        "units",
        "footer",
    ],
)
def test_a_misread_table_is_refused_with_advice_that_works(text, advice, options):
    with pytest.raises(ValueError, match=re.escape(advice)):
        prepared_from(text)
    assert_array_equal(prepared_from(text, **options).matrix, CLEAN)


def test_a_repeated_header_is_named():
    with pytest.raises(ValueError, match=f'line of text.*"bill_length_mm" in row {len(TABLE)}'):
        prepared_from(CSV + CSV)


@pytest.mark.parametrize(
    ("text", "kind", "advice"),
    [
        (BODY, "missing header", "header=None"),
        (HEADER + "\n" + BODY.replace("\n", ",\n"), "shifted columns", "index_col=False"),
        (CSV.replace("39.1", "-999"), "coded gaps", "na_values=[-999]"),
        (CSV.replace("39.1", "NA").replace(",", ", "), "numbers as text", 'not numbers ("NA")'),
    ],
    ids=["no header", "trailing separators", "coded gap", "spaces"],
)
def test_a_suspect_table_gets_a_warning(text, kind, advice):
    prepared = prepared_from(text)
    assert prepared.findings[0].kind == kind
    assert advice in prepared.findings[0].text
    assert prepared.findings[0].gravity >= 2


@pytest.mark.parametrize(("label", "summary"), [("Total", np.sum), ("", np.sum), ("Average", np.mean)])
def test_a_totals_row_is_set_aside_with_a_warning(label, summary):
    prepared = prepared_from(CSV + ",".join([label, *(f"{x:.1f}" for x in summary(CLEAN, axis=0))]))
    assert_array_equal(prepared.matrix, CLEAN)
    assert f"Row {len(TABLE)} looks like a totals row" in prepared.findings[0].text


def test_a_row_that_is_merely_called_total_stays():
    assert prepared_from(CSV + "Total,30,13,6000").n_rows == len(TABLE) + 1


def test_names_that_are_numbers_are_not_taken_for_data():
    assert prepared_from("400.5,410.5\n0.1,0.3\n0.2,0.5\n0.4,0.2").findings == []
    assert [each.kind for each in prepared_from("0.3,0.4\n0.1,0.3\n0.2,0.5\n0.4,0.2").findings] == [
        "missing header"
    ]


@pytest.mark.parametrize(
    ("cells", "cause", "numbers"),
    [
        (["1,5", "-2,25", "3"], "decimal commas", [1.5, -2.25, 3]),
        (["1.234,5", "2,5", "3.000"], 'decimal commas, as in "1.234,5"', [1234.5, 2.5, 3000]),
        (["1.234.567", "2.500", "3"], "thousands separators", [1234567, 2500, 3]),
        (["1,234.5", "2,000", "3"], 'thousands separators, as in "1,234.5"', [1234.5, 2000, 3]),
        (["1\u00a0234", "2 000", "3"], "thousands separators", [1234, 2000, 3]),
        (["1'234", "2'000", "3"], "thousands separators", [1234, 2000, 3]),
        (["1.5 kg", "2kg", "3"], 'the unit "kg"', [1.5, 2, 3]),
        (["$1.50", "-$2", "($3)"], 'the unit "$"', [1.5, -2, -3]),
        (["1,5 %", "2 %", "3 %"], 'the unit "%"', [1.5, 2, 3]),
        (["1.5", "-", "3", "n/a", "2"], '"-" and "n/a"', [1.5, 3, 2]),
        (["1.5", "about 2", "3", "2"], '"about 2"', [1.5, 3, 2]),
        ([0.123456789012345, "?", 3, 2], '"?"', [0.123456789012345, 3, 2]),
        (["1.5", " \u22122", "3e2"], "text type", [1.5, -2, 300]),
        (["$30,000", "$4,500", "$70"], 'the unit "$"', [30000, 4500, 70]),
        (["12.1%", "3%", "0.5%"], 'the unit "%"', [12.1, 3, 0.5]),
        (["1 month", "36 months", "60 months"], 'the unit "months"', [1, 36, 60]),
        (["30,000 km", "4,500 km", "70 km"], "Remove the commas", None),
        (["1,234", "2,500", "3"], "thousands or decimals", None),
        (["1,5", "2.5", "3"], "both decimal commas and decimal points", None),
        (["1 kg", "200 g", "3 kg"], "mixed units", None),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_numbers_stored_as_text_are_named_and_read_only_when_asked_and_certain(cells, cause, numbers):
    source = read_source(pd.DataFrame({"a": cells, "b": np.arange(len(cells)) / 3}))
    (finding,) = Prepared(source).findings
    assert finding.text.startswith('"a" holds numbers as text')
    assert cause in finding.text
    if numbers is None:
        assert (finding.remedy, finding.changes) == (None, {})
        with pytest.raises(ValueError, match=cause):
            Prepared(source, ["a"])
    else:
        assert finding.changes == {"columns": ["b", "a"]}
        asked = Prepared(source, scale="none", **finding.changes)
        assert asked.matrix[:, 1].tolist() == numbers
        assert asked.findings == []
        assert 'Numbers were read from the text in "a".' in asked.notices


def test_one_stray_cell_in_a_long_column_is_found(make_table):
    cells = [str(i % 97) for i in range(70_000)]
    cells[68_001] = "oops"
    with pytest.raises(ValueError, match='"oops"'):
        Prepared(read_source(make_table({"a": cells})))


def test_an_unnamed_nested_index_is_not_taken_for_a_title():
    table = pd.DataFrame({"a": [1.5]}, index=pd.MultiIndex.from_tuples([("x", 1)]))
    assert Prepared(read_source(table)).findings == []


@pytest.mark.parametrize("n_rows", [20, 7000])
def test_a_cell_of_one_space_is_only_a_gap(make_table, n_rows):
    numbers = np.random.default_rng(0).normal(size=n_rows).round(2)
    cells = [" " if row == 5 else str(number) for row, number in enumerate(numbers)]
    prepared = Prepared(read_source(make_table({"total": cells, "x": numbers})), scale="none")
    assert_array_equal(prepared.matrix[:, 0], np.delete(numbers, 5))
    assert (prepared.findings, prepared.notices) == (
        [],
        ['1 row set aside for missing values in "total" (row 5).'],
    )


def test_each_column_is_given_its_own_unit_and_one_button_reads_them_all():
    table = {
        "rate": ["12.1%", "3%", "7.5%"],
        "term": ["36 months", "60 months", "6 months"],
        "x": [1.5, 2, 4],
    }
    (finding,) = Prepared(read_source(table)).findings
    assert '"rate" (with the unit "%") and "term" (with the unit "months")' in finding.text
    prepared = Prepared(read_source(table), scale="none", **finding.changes)
    assert (prepared.matrix[0].tolist(), prepared.findings) == ([1.5, 12.1, 36], [])


def test_a_table_of_number_text_is_refused_with_columns_that_work():
    source = read_source({"price": ["$30,000", "$4,500"], "kind": ["p", "p"]})
    with pytest.raises(ValueError, match=re.escape("pass columns=['price']")):
        Prepared(source)
    assert Prepared(source, ["price"], "none").matrix.ravel().tolist() == [30000, 4500]


def test_lettered_numbers_are_a_category():
    source = read_source({"segment": ["1a", "1b", "2a", "3"] * 5, "x": np.arange(20) / 3})
    assert (source.column("segment").role, Prepared(source).findings) == ("category", [])


def test_a_doubt_that_only_the_whole_column_raises_is_refused():
    cells = [f"{row} kg" for row in range(5000)]
    cells[2501] = "3 lb"
    with pytest.raises(ValueError, match="mixed units"):
        Prepared(read_source({"a": cells}), ["a"])


def test_the_button_for_a_coded_gap_sets_its_rows_aside():
    source = read_source(TABLE.replace({39.1: -999}))
    (finding,) = Prepared(source, set_aside=[4]).findings
    assert finding.changes == {"set_aside": [0, 4]}
    assert Prepared(source, **finding.changes).findings == []


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("q1;q2\n" + "yes;no\nno;no\n" * 9, "semicolons"),
        ("Survey,\nq1,q2\n" + "yes,no\nno,no\n" * 9, "title"),
    ],
)
def test_a_misread_table_of_categories_is_not_clustered(text, cause):
    with pytest.raises(ValueError, match=cause):
        prepared_from(text)
