"""What users stored with each release still gives the same labels, names, colours and predictions."""

import json

import numpy as np
import pytest

import clusterlab as cl
from tests.stored.cases import CASES, FOLDER, SINCE_SESSIONS, as_text, new_rows, picture

STORED = {
    (file.stem, case): stored
    for file in sorted(FOLDER.glob("*.json"))
    for case, stored in json.loads(file.read_text()).items()
}
EVERY_CASE = CASES | SINCE_SESSIONS

pytestmark = pytest.mark.panels()


def having(part):
    return pytest.mark.parametrize(("release", "case"), [key for key in STORED if part in STORED[key]])


def test_each_release_has_its_cases():
    assert {*STORED} == {("b3b4432", case) for case in CASES} | {("0208ca7", case) for case in EVERY_CASE}


@having("code")
def test_code(release, case):
    stored, variables = STORED[release, case], {"data": EVERY_CASE[case][0]()}
    exec("\n".join(stored["code"]), variables)
    found, wanted = picture(variables["w"]), stored["picture"]
    if release == "b3b4432":  # Its code did not keep the colours.
        wanted = wanted | {"colors": as_text(range(variables["w"].n_clusters_))}
    assert found == wanted


@having("session")
def test_a_session_and_the_file_that_replaces_it(release, case, tmp_path):
    stored, path = STORED[release, case], tmp_path / "session.json"
    make_table, arguments, _ = EVERY_CASE[case]
    path.write_text(json.dumps(stored["session"]))
    for _ in range(2):
        w = cl.ClusterExplorer(make_table(), **arguments, session=path)
        assert picture(w) == stored["picture"]
        assert (w.selection.tolist(), w._edits["remarks"]) == (stored["selection"], [])
    assert as_text(w.predict(new_rows(make_table()))) == stored["predictions"]


@having("model")
def test_a_model_and_its_copy(release, case, tmp_path):
    stored, path = STORED[release, case], tmp_path / "model.json"
    path.write_text(json.dumps(stored["model"]))
    rows, names = new_rows(EVERY_CASE[case][0]()), stored["picture"]["names"]
    for _ in range(2):
        model = cl.Model.load(path)
        assert as_text(model.predict(rows)) == stored["predictions"]
        assert model.predict_names(rows).tolist() == [
            None if label == "-1" else names.get(label, label) for label in stored["predictions"].split()
        ]
        model.save(path)


@pytest.mark.parametrize("case", ["named", "recoloured", "tree", "mixture", "hdbscan"])
def test_code_on_a_sorted_and_shortened_table_names_no_other_rows(case):
    stored, table = STORED["0208ca7", case], EVERY_CASE[case][0]()
    kept = np.random.default_rng(0).permutation(len(table))[5:]
    whole, changed = {"data": table}, {"data": table.iloc[kept] if hasattr(table, "iloc") else table[kept]}
    for variables in whole, changed:
        exec("\n".join(stored["code"]), variables)
    before, after = whole["w"], changed["w"]
    assert after.names
    for cluster, name in after.names.items():
        was = np.bincount(before.labels_[kept][after.labels_ == cluster] + 1).argmax() - 1
        assert before.names[was] == name
