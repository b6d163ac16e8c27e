"""Each test runs a tiny package: the real ``jit`` and ``disk_cache``, one kernel and one helper."""

import os
import shutil
import sys
from pathlib import Path

import pytest

from clusterlab._kernels import jit
from tests.processes import run_python

HELPER = """
from clusterlab._kernels.jit import helper

@helper
def step(x):
    return x + {}
"""
KERNEL = """
from clusterlab._kernels.jit import kernel
from clusterlab._kernels.nested.step import step

@kernel
def twice(x):
    return 2 * step(x)
"""
IMPORT_OVER_LINES = "from . import (\n    sizes,\n)"
PLAIN_JIT = "from numba import njit\nkernel, helper = njit(cache=True), njit\n"
REPORT = """
from clusterlab._kernels.twice import twice
print(twice({}), "loaded" if twice.stats.cache_hits else "compiled")
"""


class Package:
    def __init__(self, root):
        self.root, self.kernels = root, root / "clusterlab" / "_kernels"

    def set_step(self, step):
        (self.kernels / "nested" / "step.py").write_text(HELPER.format(step))

    def copy(self, root):
        return Package(shutil.copytree(self.root, root, copy_function=shutil.copyfile))

    def cached(self, pattern):
        [path] = self.root.rglob(pattern)
        return path

    def run(self, argument=10, before="", **variables):
        unset = dict.fromkeys(name for name in os.environ if name.startswith("NUMBA_"))
        variables = unset | {"PYTHONPATH": None, "PYTHONDONTWRITEBYTECODE": 1} | variables
        return run_python(before + REPORT.format(argument), folder=self.root, **variables).strip()


def install(root):
    package = Package(root)
    (package.kernels / "nested").mkdir(parents=True, exist_ok=True)
    (root / "clusterlab" / "__init__.py").touch()
    for name in ("jit.py", "disk_cache.py"):
        shutil.copyfile(Path(jit.__file__).with_name(name), package.kernels / name)
    if not (package.kernels / "twice.py").exists():
        (package.kernels / "twice.py").write_text(KERNEL)
    package.set_step(1)
    return package


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    package = install(tmp_path_factory.mktemp("original"))
    assert package.run() == "22 compiled"
    return package


@pytest.fixture
def warm(original, tmp_path):
    return original.copy(tmp_path / "copy")


def test_a_copy_with_new_file_times_stays_warm(warm):
    assert warm.run() == "22 loaded"


def test_an_edit_to_an_inlined_helper_recompiles(warm):
    warm.set_step(2)
    assert [warm.run(), warm.run()] == ["24 compiled", "24 loaded"]


def test_an_edit_to_a_file_that_the_kernel_does_not_import_costs_nothing(warm):
    (warm.kernels / "other.py").write_text("STEP = 2")
    assert warm.run() == "22 loaded"


def test_an_edit_to_a_constant_that_a_helper_imports_recompiles(warm):
    (warm.kernels / "nested" / "step.py").write_text(IMPORT_OVER_LINES + HELPER.format("sizes.STEP"))
    for step in (2, 3):
        (warm.kernels / "nested" / "sizes.py").write_text(f"STEP = {step}")
        assert warm.run() == f"{2 * (10 + step)} compiled"


def test_an_upgrade_ignores_what_numbas_own_cache_left(tmp_path):
    package = install(tmp_path)
    (package.kernels / "jit.py").write_text(PLAIN_JIT)
    package.set_step(5)
    assert package.run() == "30 compiled"
    assert install(tmp_path).run() == "22 compiled"


def flip_a_byte(content):
    middle = len(content) // 2
    return content[:middle] + bytes([content[middle] ^ 255]) + content[middle + 1 :]


@pytest.mark.parametrize(
    ("pattern", "damage"),
    [
        ("*.nbi", lambda _: b""),
        ("*.nbi", lambda c: c[:-40]),
        ("*.nbc", lambda _: b""),
        ("*.nbc", flip_a_byte),
    ],
    ids=["empty index", "cut index", "empty code", "changed code"],
)
def test_a_damaged_file_is_replaced(warm, pattern, damage):
    path = warm.cached(pattern)
    path.write_bytes(damage(path.read_bytes()))
    assert [warm.run(), warm.run()] == ["22 compiled", "22 loaded"]


def test_a_new_index_over_old_code_recompiles(warm):
    old_code = warm.cached("*.nbc").read_bytes()
    warm.set_step(2)
    warm.run()
    warm.cached("*.nbc").write_bytes(old_code)
    assert warm.run() == "24 compiled"


def test_code_for_other_types_is_not_run(warm):
    warm.run(0.25)
    warm.cached("*.2.nbc").write_bytes(warm.cached("*.1.nbc").read_bytes())
    assert warm.run(0.25) == "2.5 compiled"


def test_bounds_checks_are_not_skipped_by_a_warm_cache(warm):
    assert warm.run(NUMBA_BOUNDSCHECK=1) == "22 compiled"


def test_a_chosen_folder_is_used(tmp_path):
    package, folder = install(tmp_path / "package"), tmp_path / "chosen"
    assert [package.run(NUMBA_CACHE_DIR=folder) for _ in range(2)] == ["22 compiled", "22 loaded"]
    assert not list(package.root.rglob("*.nbi"))


@pytest.mark.skipif(sys.platform == "win32", reason="The user's cache folder cannot be redirected.")
@pytest.mark.parametrize(("has_home", "second_run"), [(True, "22 loaded"), (False, "22 compiled")])
def test_a_read_only_install_runs(tmp_path, has_home, second_run):
    package, home = install(tmp_path / "package"), tmp_path / "home"
    # A file in the folder's place stops even root from writing there.
    (package.kernels / "__pycache__").touch()
    home.mkdir() if has_home else home.touch()
    assert [package.run(HOME=home, XDG_CACHE_HOME=home) for _ in range(2)] == ["22 compiled", second_run]


def test_a_full_disk_does_not_stop_the_kernel(tmp_path):
    full = "import numba, os\ndef fail(*_): raise OSError(28, 'No space left')\nos.replace = fail\n"
    assert install(tmp_path).run(before=full) == "22 compiled"
