"""The manual's examples run and print what it says, and its links lead somewhere."""

import ast
import doctest
import inspect
import re
from pathlib import Path

import pytest

import clusterlab as cl

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/**/*.md"))]
PUBLIC = [getattr(module, name) for module in (cl, cl.datasets) for name in module.__all__]
LINK = r'(?:\]\(|src=")([^)#:"]*)(?:#([^)]*))?[)"]'


def blocks(page):
    return re.findall(r"^```(python|pycon)\n(.*?)^```", page.read_text("utf-8"), re.MULTILINE | re.DOTALL)


def page_name(page):
    return page.relative_to(ROOT).as_posix()


def check_session(text, names):
    session = doctest.DocTestParser().get_doctest(text, names, "example", None, 0)
    assert not doctest.DocTestRunner().run(session, clear_globs=False).failed
    return session.globs


@pytest.fixture(autouse=True)
def scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize("page", list(filter(blocks, PAGES)), ids=page_name)
def test_a_pages_examples(page):
    names = {}
    for language, text in blocks(page):
        if language == "python":
            exec(text, names)
        else:
            names = check_session(text, names)


def test_the_readmes_example_shows_the_widget_from_one_cell():
    # Jupyter shows the value of a cell's last statement, if that is an expression.
    *statements, last = ast.parse(blocks(ROOT / "README.md")[0][1]).body
    names = {}
    exec(ast.unparse(statements), names)
    assert isinstance(eval(ast.unparse(last), names), cl.ClusterExplorer)


@pytest.mark.parametrize(
    "thing", [each for each in PUBLIC if ">>>" in each.__doc__], ids=lambda f: f.__name__
)
def test_a_docstrings_examples(thing):
    check_session(inspect.getdoc(thing), {each.__name__: each for each in PUBLIC})


@pytest.mark.parametrize("page", PAGES, ids=page_name)
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(LINK, page.read_text("utf-8")):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text("utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", each).lower().replace(" ", "-") for each in headings]
