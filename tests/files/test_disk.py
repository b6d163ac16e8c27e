"""A file is replaced whole, by its own kind only, and stays as private as it was."""

import errno
import os
import sys

import pytest

from clusterlab._files import disk

MODEL, SESSION = disk.Format("model", 2), disk.Format("session", 1)


@pytest.fixture
def path(tmp_path, monkeypatch):
    monkeypatch.setattr(disk, "RETRY_SECONDS", (0, 0, 0))
    MODEL.write(tmp_path / "a[1].json", {"n": 1})
    return tmp_path / "a[1].json"


def test_older_versions_are_read_and_newer_ones_refused(path):
    assert disk.Format("model", 3).read(path) == {"format": "clusterlab-model", "version": 2, "n": 1}
    with pytest.raises(ValueError, match=r"\.json cannot be read as a model.*newer clusterlab"):
        disk.Format("model", 1).read(path)


@pytest.mark.parametrize("content", [None, b"a,b\n1,2", b"[]", b"\x80\x04", b"[" * 9999], ids=lambda _: "")
def test_only_the_same_format_is_replaced(path, content):
    path.write_bytes(content := content or path.read_bytes())
    with pytest.raises(ValueError, match="a session replaces only a session"):
        SESSION.write(path, {})
    assert (path.read_bytes(), list(path.parent.iterdir())) == (content, [path])


def test_an_empty_file_is_replaced(path):
    path.write_bytes(b"")
    SESSION.write(path, {"n": 2})
    assert SESSION.read(path)["n"] == 2


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no modes, and links need a privilege")
def test_the_home_folder_a_link_and_the_mode_are_respected(path, monkeypatch):
    monkeypatch.setenv("HOME", str(path.parent))
    (link := path.with_name("link.json")).symlink_to(path)
    path.chmod(0o600)
    MODEL.write("~/link.json", {"n": 2})
    assert (link.is_symlink(), path.stat().st_mode & 0o777, MODEL.read(path)["n"]) == (True, 0o600, 2)


def test_the_caller_sees_what_is_there_and_may_keep_it(path):
    def inspect(found):
        raise LookupError(found["n"])

    with pytest.raises(LookupError, match="1"):
        MODEL.write(path, {"n": 2}, inspect)
    assert (MODEL.read(path)["n"], list(path.parent.iterdir())) == (1, [path])


def test_a_brief_lock_is_waited_out_and_a_lasting_one_loses_nothing(path, monkeypatch):
    replace, refusals = os.replace, iter([1, 1, 0, 1, 1, 1, 1])

    def locked(draft, file):
        if next(refusals):
            raise PermissionError(errno.EACCES, "Access is denied")
        replace(draft, file)

    monkeypatch.setattr(os, "replace", locked)
    MODEL.write(path, {"n": 2})
    with pytest.raises(PermissionError, match=r"a\[1\]\.json'"):
        MODEL.write(path, {"n": 3})
    assert (MODEL.read(path)["n"], list(path.parent.iterdir())) == (2, [path])


def test_only_this_files_drafts_are_cleared(path):
    others = {path.with_name(name) for name in (".b.json.12.tmp", f".{path.name}.mine.tmp")}
    for each in *others, path.with_name(f".{path.name}.4242.tmp"):
        each.touch()
    MODEL.write(path, {})
    assert {*path.parent.iterdir()} == {path, *others}
