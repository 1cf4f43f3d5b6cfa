"""The cache recomputes after every change that matters, and after no other."""

import importlib
import os
import subprocess
import sys
import threading
from glob import glob

import numpy as np
import pytest
from cells import define
from helpers import close
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from lassobook.simulation import cache, remember, simulate

WITH_HELPER = """
def helper():
    return [k + t for t in table][0] + 0

def one(rng, a):
    return {"v": helper() + a}
"""
DECORATED = """
import functools, numba

@DECORATOR
def helper():
    return k + 0

def one(rng):
    return {"v": helper(), "stamp": os.urandom(8).hex()}
"""
ESTIMATOR = """
class Scaled(lb.Lasso):
    _factor = FACTOR

    def fit(self, X, y):
        super().fit(X, y)
        self.coef_ *= self._factor * k
        return self

def one(rng):
    X = rng.normal(size=(20, 1))
    return {"coef": Scaled(0.1).fit(X, X[:, 0]).coef_, "stamp": os.urandom(8).hex()}
"""
PRINT_KEY = """
import numba
from mine import f
from scipy.stats import norm
from lassobook.simulation.parcels import fingerprint

class Shift:
    by = numba.njit(lambda x: x + 1)

print(fingerprint(lambda: norm.cdf(Shift.by(f(1)))))
"""
PRINT_STAMP = """
import os
import lassobook as lb
from lassobook.simulation import simulate

def one(rng):
    X = rng.normal(size=(30, 5))
    return {"coef": lb.Lasso().fit(X, X[:, 0]).coef_, "stamp": os.urandom(8).hex()}

print(simulate(one, 2, 0, "a")["stamp"])
"""


@pytest.fixture(autouse=True)
def in_process(monkeypatch):
    monkeypatch.setenv("LASSOBOOK_JOBS", "1")


@pytest.fixture
def modules(tmp_path, monkeypatch):
    """Writes and (re)loads a user's module."""
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    names = set()

    def load(name, source):
        (tmp_path / f"{name}.py").write_text(source)
        importlib.invalidate_caches()
        names.add(name)
        return importlib.reload(importlib.import_module(name))

    yield load
    for name in names:
        del sys.modules[name]


def first(one, name="v", **arguments):
    return simulate(one, 2, 0, "a", **arguments)[name][0]


def test_every_kind_of_change_recomputes(monkeypatch):
    def run(source=WITH_HELPER, k=1, table=(0,), a=0):
        return first(define(source, k=k, table=np.array(table)), a=a)

    assert run() == 1
    assert run(k=2) == 2
    assert run(table=(2,)) == 3
    assert run(a=3) == 4
    assert run(WITH_HELPER.replace("+ 0", "+ 4")) == 5


@pytest.mark.parametrize("part", ["library_digest", "installed_packages"])
def test_another_library_or_package_recomputes(monkeypatch, part):
    one = define("def one(rng): return {'stamp': os.urandom(8).hex()}")
    before = first(one, "stamp")
    assert first(one, "stamp") == before
    monkeypatch.setattr(cache, part, lambda: "upgraded")
    assert first(one, "stamp") != before


def test_a_global_that_only_shares_an_attributes_name_is_not_read():
    source = "def one(rng): return {'stamp': os.urandom(8).hex(), 'n': len(list({}.values()))}"
    assert first(define(source, values=["a"]), "stamp") == first(define(source, values=[]), "stamp")


@pytest.mark.parametrize("decorator", ["functools.cache", "numba.njit"])
def test_a_helper_that_remembers_is_cached_and_followed(decorator):
    source = DECORATED.replace("DECORATOR", decorator)
    one = define(source, k=1)
    assert one(None)["v"] == 1  # now the helper has frozen k
    assert first(one, "stamp") == first(define(source, k=1), "stamp")
    one.__globals__["k"] = 2
    assert first(one) == 2
    assert first(define(source.replace("+ 0", "+ 4"), k=1)) == 5


@pytest.mark.parametrize("jobs", ["1", "2"])
@pytest.mark.parametrize(
    "middle",
    [
        "import far\nf = lambda: far.g()",
        "from far import g as f",
        "lazy import far\nf = lambda: far.g()",
        "lazy from far import g as f",
    ],
)
def test_a_helper_two_imports_away_is_followed(modules, monkeypatch, middle, jobs):
    monkeypatch.setenv("LASSOBOOK_JOBS", jobs)
    for value in (1, 2):
        modules("far", f"def g(): return {value}")
        near = modules("near", middle)
        assert first(define("def one(rng): return {'v': near.f()}", near=near)) == value


def test_a_module_counts_as_it_is_loaded(modules, tmp_path):
    mine = modules("mine", "K = 1")
    one = define("def one(rng): return {'v': mine.K}", mine=mine)
    (tmp_path / "mine.py").write_text("K = 22")
    assert first(one) == 1
    importlib.reload(mine)
    assert first(one) == 22
    mine.K = 3
    assert first(one) == 3


def test_what_cannot_be_packed_runs_uncached(modules):
    late = define("def one(rng):\n import mine\n return {'v': mine.K}")
    for value in (1, 2):
        modules("mine", f"K = {value}")
        with pytest.warns(UserWarning, match="not cached.*imports 'mine'"):
            assert first(late) == value
    locked = define("def one(rng): return {'v': lock.locked()}", lock=threading.Lock())
    with pytest.warns(UserWarning, match="not cached"):
        assert not first(locked)


@pytest.mark.parametrize("jobs", ["1", "2"])
def test_a_file_that_a_replicate_opens_is_followed(tmp_path, monkeypatch, jobs):
    monkeypatch.setenv("LASSOBOOK_JOBS", jobs)
    file = str(tmp_path / "k.txt")
    source = DECORATED.replace("DECORATOR", "functools.cache").replace("k + 0", "np.loadtxt(file)")
    one = define(source, file=file)
    for value in (1, -2):
        np.savetxt(file, [value])
        results = simulate(one, 6, 0, "a")
        assert (results["v"] == value).all()
        assert (simulate(one, 6, 0, "a")["stamp"] == results["stamp"]).all()
        assert remember(np.loadtxt, file) == value


@pytest.mark.parametrize("jobs", ["1", "2"])
def test_a_relative_path_follows_the_working_directory(tmp_path, monkeypatch, jobs):
    monkeypatch.setenv("LASSOBOOK_JOBS", jobs)
    one = define("def one(rng): return {'v': sum(map(np.loadtxt, glob('*.txt')))}", glob=glob)
    for value in (1, 200):
        (tmp_path / str(value)).mkdir()
        monkeypatch.chdir(tmp_path / str(value))
        np.savetxt("a.txt", [value])
        assert first(one) == value
    np.savetxt("b.txt", [5])
    assert first(one) == 205


def test_looking_up_a_package_does_not_tie_a_result_to_the_working_directory(tmp_path):
    script = """
import os
from importlib.metadata import version
from lassobook.simulation import simulate
one = lambda rng: {"version": version("pytest"), "stamp": os.urandom(8).hex()}
print(simulate(one, 2, 0, "a")["stamp"])
"""
    stamps = set()
    for name in "ab":
        (tmp_path / name).mkdir()
        stamps.add(subprocess.check_output([sys.executable, "-c", script], cwd=tmp_path / name))
    assert len(stamps) == 1


def test_an_environment_variable_is_read_afresh(monkeypatch):
    one = define("def one(rng): return {'v': os.environ['RHO']}")
    for value in "12":
        monkeypatch.setenv("RHO", value)
        with pytest.warns(UserWarning, match="environment variable"):
            assert first(one) == value


def test_a_notebooks_class_is_followed_and_left_as_it_was():
    one = define(ESTIMATOR.replace("FACTOR", "1"), k=1)
    single = first(one, "coef")
    assert first(one, "stamp") == first(define(ESTIMATOR.replace("FACTOR", "1"), k=1), "stamp")
    close(first(define(ESTIMATOR.replace("FACTOR", "2"), k=1), "coef"), 2 * single)
    one.__globals__["k"] = 3
    close(first(one, "coef"), 3 * single)


def test_a_new_process_reuses_the_results_though_its_folder_has_changed(tmp_path):
    def run():
        return subprocess.check_output([sys.executable, "-c", PRINT_STAMP], cwd=tmp_path)

    before = run()
    (tmp_path / "notes.txt").write_text("Nothing reads this.")
    assert run() == before


def test_keys_are_the_same_in_another_process_and_follow_an_edited_module(tmp_path):
    def key(number, blank_lines=0):
        (tmp_path / "mine.py").write_text(f"def f(x): return x in {{'a', 'b', {number}}}")
        code = "\n" * blank_lines + PRINT_KEY
        return subprocess.check_output([sys.executable, "-Bc", code], cwd=tmp_path)

    assert key(1) == key(1, blank_lines=3) != key(22)


@settings(max_examples=40, derandomize=True, deadline=None, suppress_health_check=list(HealthCheck))
@given(st.integers(0, 10**6), st.integers(1, 16), st.booleans())
def test_a_damaged_file_never_changes_the_numbers(position, length, truncate):
    one = define("def one(rng): return {'v': rng.random(20)}")
    expected = simulate(one, 2, 0, "a")["v"]
    files = sorted(set(cache.folder().glob("results/*/*")) - set(cache.folder().glob("*/*/lock")))
    file = files[position % len(files)]
    content = file.read_bytes()
    start = position % len(content)
    rest = b"" if truncate else bytes(length) + content[start + length :]
    file.write_bytes(content[:start] + rest)
    assert np.array_equal(simulate(one, 2, 0, "a")["v"], expected)


def test_a_block_in_anothers_place_is_not_used():
    one = define("def one(rng): return {'v': rng.random()}")
    expected = simulate(one, 2, 0, "a")["v"]
    (block,) = cache.folder().glob("results/*/0-1")
    os.replace(block, block.with_name("1-2"))
    assert np.array_equal(simulate(one, 2, 0, "a")["v"], expected)
