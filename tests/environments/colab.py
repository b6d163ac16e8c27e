"""The widgets on Colab's versions of the widget libraries. Run it with ``python scripts/check.py colab``."""

import tomllib
from importlib.metadata import version
from pathlib import Path

import pytest
from packaging.requirements import Requirement

from tests.browser.conftest import browser, notebook, server, shared_notebook  # noqa: F401
from tests.browser.three_widgets import CELLS, USES

HERE = Path(__file__).parent
PINS = dict(line.split("==") for line in (HERE / "colab.txt").read_text().splitlines() if "==" in line)


@pytest.mark.parametrize("name", PINS)
def test_the_version_is_colabs(name):
    assert version(name) == PINS[name]


def test_installing_upgrades_none_of_them():
    project = tomllib.loads((HERE.parents[1] / "pyproject.toml").read_text())["project"]
    needed = {
        each.name: each.specifier for each in map(Requirement, project["dependencies"]) if not each.marker
    }
    for name in ("anywidget", "ipywidgets", "traitlets"):
        assert PINS[name] in needed[name]
    assert "0.61.2" in needed["numba"]


def test_all_three_widgets_answer_clicks(notebook):  # noqa: F811
    assert notebook.ask("ipywidgets.__version__") == PINS["ipywidgets"]
    for cell, use in zip(CELLS, USES, strict=True):
        use(notebook.show(cell))
    # JupyterLab has no model for the Layout of ipywidgets 7, which Colab's own page has.
    notebook.errors[:] = [each for each in notebook.errors if "base, version ^1.2.0 is not" not in each]
