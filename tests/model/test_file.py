"""The model's file: what it keeps, and what damage to it does."""

import copy
import json
import random
from pathlib import Path
from typing import get_args

import numpy as np
import pytest
from numpy.testing import assert_array_equal
from scipy import sparse
from scipy.spatial.distance import cdist

import clusterlab as cl
from clusterlab._model.predictors import SavedPredictor
from clusterlab._tables import SCALINGS
from tests.model.tables import SETTINGS, customers

STORED = Path(__file__).with_name("version_1.json")
TABLE, X = customers(24, 0), cl.datasets.blobs(24).data
ODD_VALUES = [
    None,
    True,
    -1,
    0,
    2,
    10**6,
    10**400,
    -0.5,
    1e308,
    float("nan"),
    "",
    "os.system",
    [],
    {},
    [[]],
    [1],
]

pytestmark = pytest.mark.panels()


@pytest.fixture(scope="module")
def documents(tmp_path_factory):
    path, found = tmp_path_factory.mktemp("models") / "model.json", []
    for data, settings in [
        (TABLE, SETTINGS),
        (TABLE, SETTINGS | {"labels": np.arange(24) % 3 - 1, "metric": "correlation"}),
        (sparse.csr_array(X), {"method": "tree", "transform": "log"}),
        (X, {"method": "mixture"}),
        (cdist(X, X), {"metric": "precomputed"}),
    ]:
        for keep_rows in (True, False) if "labels" in settings or "transform" in settings else (False,):
            cl.ClusterExplorer(data, 3, **settings).to_model(keep_rows).save(path)
            found.append((data, path.read_bytes()))
    w = cl.ClusterExplorer(X, 2, scale="standard")
    w.split(0, 2)
    w.make_cluster(np.flatnonzero(w.labels_ == 1)[:1])
    w.to_model().save(path)
    found.append((X, path.read_bytes()))
    assert {json.loads(text)["predictor"]["kind"] for _, text in found} == {
        each.kind for each in get_args(SavedPredictor)
    }
    return found


def test_a_stored_file_of_version_1_keeps_its_meaning():
    new = {
        "income": [3000, 8000, 22_000, None],
        "age": [30, 45, 60, None],
        "weight": ["60,5 kg", "70 kg", "80,1 kg", "79,0 kg"],
        "plan": ["basic", "PLUS", "家族", "unheard of"],
        "taste": [[1, 0, 0], [0, 1, 0], [0, 0, 1], [0, 0, 1]],
    }
    assert cl.Model.load(STORED).predict_names(new).tolist() == ["Young", "Middle", "Senior", "Senior"]


@pytest.mark.parametrize(("transform", "scale"), list(zip(["log", "rank"] * 2, SCALINGS, strict=True)))
def test_every_step_survives_to_the_last_digit(transform, scale, tmp_path):
    table = TABLE.assign(same=1.0)
    settings = SETTINGS | {"transform": transform, "scale": scale, "columns": [*SETTINGS["columns"], "same"]}
    w = cl.ClusterExplorer(table, 3, **settings)
    w.to_model(keep_rows=True).save(tmp_path / "first.json")
    (model := cl.Model.load(tmp_path / "first.json")).save(tmp_path / "second.json")
    assert (tmp_path / "first.json").read_bytes() == (tmp_path / "second.json").read_bytes()
    assert_array_equal(model._content.preparation.transform(table)[0], w._session.run.space.matrix)
    json.loads((tmp_path / "first.json").read_text(), parse_constant=pytest.fail)


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"version": 3}, "version is 3, which needs a newer"),
        ({"version": "1"}, "heading is damaged"),
        ({"format": "other"}, "holds something else"),
        ({"names": ["a", "b", "c"]}, "checksum does not match"),
        ({"checksum": None, "names": ["a"]}, "predictor.labels must hold numbers from -1 to 0"),
        ({"checksum": None, "predictor": {"kind": "os.system"}}, "predictor.kind must be one of"),
    ],
)
def test_an_error_names_the_file_and_the_cause(changes, message, tmp_path):
    (path := tmp_path / "model.json").write_text(json.dumps(json.loads(STORED.read_text()) | changes))
    with pytest.raises(ValueError, match=rf"model\.json.*{message}"):
        cl.Model.load(path)


def test_a_checksum_that_is_lost_is_not_taken_for_one_set_to_null(tmp_path):
    document = json.loads(STORED.read_text())
    del document["checksum"]
    (path := tmp_path / "model.json").write_text(json.dumps(document))
    with pytest.raises(ValueError, match="checksum does not match"):
        cl.Model.load(path)


@pytest.mark.parametrize("text", [b"", b"[]", b"\x80\x04K\x01.", b"[" * 100_000], ids=lambda text: text[:5])
def test_other_files_are_refused(text, tmp_path):
    (path := tmp_path / "model.json").write_bytes(text)
    with pytest.raises(ValueError, match="cannot be read as a model"):
        cl.Model.load(path)


def test_a_failed_save_names_the_path_and_leaves_nothing(tmp_path):
    (folder := tmp_path / "taken").mkdir()
    with pytest.raises(ValueError, match="taken is left as it is"):
        cl.Model.load(STORED).save(folder)
    with pytest.raises(OSError, match="absent"):
        cl.Model.load(STORED).save(tmp_path / "absent" / "model.json")
    assert list(tmp_path.iterdir()) == [folder]


def test_a_model_replaces_only_a_model_and_keeps_its_mode(tmp_path, monkeypatch):
    session, path = tmp_path / "session.json", tmp_path / "model.json"
    model = cl.ClusterExplorer(X, 2, session=session).to_model()
    with pytest.raises(ValueError, match="a model replaces only a model"):
        model.save(session)
    assert json.loads(session.read_text())["format"] == "clusterlab-session"
    for variable in "HOME", "USERPROFILE":
        monkeypatch.setenv(variable, str(tmp_path))
    model.save("~/model.json")
    path.chmod(0o600)
    mode = path.stat().st_mode
    model.save(path)
    assert (path.stat().st_mode, repr(cl.Model.load("~/model.json"))) == (mode, repr(model))


def test_damaged_bytes_give_a_clear_error_or_the_very_same_model(documents, tmp_path):
    rng, path = random.Random(0), tmp_path / "model.json"
    for _, text in documents * 30:
        at = rng.randrange(len(text))
        rest = rng.choice([b"", text[at + 1 :], text[at + 40 :]])
        path.write_bytes(text[:at] + bytes([rng.choice([rng.randrange(256), *b"0123456789"])]) + rest)
        outcome = load_or_error(path)
        if not isinstance(outcome, str):
            outcome.save(path)
            assert path.read_bytes() == text


def test_damaged_fields_with_no_checksum_give_a_clear_error_or_valid_labels(documents, tmp_path):
    rng, path, n_refused = random.Random(0), tmp_path / "model.json", 0
    for data, text in documents * 100:
        document = json.loads(text) | {"checksum": None}
        damage(document, rng.choice(["names", "predictor", "predictor", *["preparation"] * 4]), rng)
        path.write_text(json.dumps(document))
        if isinstance(model := load_or_error(path), str):
            n_refused += 1
            continue
        try:
            with np.errstate(all="ignore"):
                labels = model.predict(data)
        except ValueError as error:
            assert_is_ours(error)
        else:
            assert set(labels) <= set(range(-1, len(document["names"])))
    assert n_refused > 600


def load_or_error(path):
    try:
        return cl.Model.load(path)
    except ValueError as error:
        message = str(error)
    assert message.startswith(str(path))
    return message


def assert_is_ours(error):
    """Our errors are sentences, and NumPy's are not."""
    assert str(error).endswith("."), error


def damage(holder, key, rng):
    while isinstance(inner := holder[key], list | dict) and inner and rng.random() < 0.85:
        holder, key = inner, rng.choice(list(inner) if isinstance(inner, dict) else range(len(inner)))
    if rng.random() < 0.2:
        del holder[key]
    else:
        holder[key] = copy.deepcopy(rng.choice(ODD_VALUES))
