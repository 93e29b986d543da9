"""profile() and info()."""

import csv
import re
import threading

import numpy as np
import pytest
from support import in_new_process, python

import xblas
from xblas._table import as_html

a = np.ones((300, 300))
b = a.copy()


@pytest.fixture
def enabled():
    xblas.enable()
    yield
    xblas.disable()


def test_rows_and_tables(enabled):
    with xblas.profile() as p:
        a @ b
        a @ b
    a @ b
    (row,) = p.rows
    assert (row.routine, row.size_from, row.calls, row.flops) == ("dgemm", 256, 2, 4 * 300**3)
    assert row.backend == "cpu" and row.reason and 0 < row.seconds <= p.wall_seconds
    assert re.search(rf"^dgemm +cpu +2 +[0-9.]+ +256-1023 +[0-9.]+ +{re.escape(row.reason)}$", str(p), re.MULTILINE)
    assert ">dgemm</td>" in p._repr_html_() and ">routine</th>" in p._repr_html_()


def test_profiles_nest_and_survive_errors(enabled):
    with pytest.raises(ZeroDivisionError), xblas.profile() as outer:
        a @ b
        with xblas.profile() as inner:
            a @ b
        a @ b
        assert outer.calls() == 3
        raise ZeroDivisionError
    with xblas.profile() as later:
        pass
    assert (outer.calls("dgemm"), inner.calls("dgemm", "cpu"), inner.calls("dgemm", "cuda")) == (3, 1, 0)
    assert later.rows == [] and "No call reached xblas in this process" in str(later)


def test_tiny_calls_of_all_threads_share_a_row(enabled):
    threads = [threading.Thread(target=lambda: [a[0] @ b[0] for _ in range(5000)]) for _ in range(3)]
    with xblas.profile() as p:
        for thread in threads:
            thread.start()
        for thread in threads:
            thread.join()
    assert [(row.routine, row.calls) for row in p.rows] == [("ddot", 15000)]


def test_says_when_xblas_is_off():
    with xblas.profile() as p:
        a @ b
    assert "xblas.enable()" in str(p) and "<table" not in p._repr_html_()


def test_profile_from_the_environment_goes_on(tmp_path):
    program = "import support, xblas, numpy as n; xblas.enable(); support.is_product_on_xblas(); n.eye(9) @ n.eye(9)"
    assert python("-c", program, XBLAS_PROFILE=str(tmp_path / "calls.csv")).returncode == 0
    rows = csv.DictReader((tmp_path / "calls.csv").read_text().splitlines())
    assert sum(int(row["calls"]) for row in rows if row["routine"] == "dgemm") == 2


def test_text_stays_text():
    page = as_html("<b>", [["<i>"], ["a & b"]], ())
    assert "&lt;b&gt;" in page and "&lt;i&gt;" in page and "a &amp; b" in page


@in_new_process
def test_info():
    assert not xblas.info().enabled and "NumPy: on its own BLAS" in str(xblas.info())
    xblas.enable()
    with xblas.settings(backend="reference", threads=5):
        found = xblas.info()
    assert (found.enabled, found.clients, found.backend, found.threads) == (True, {"NumPy": True}, "reference", 5)
    assert found.version == xblas.__version__ and not hasattr(xblas, "version")
    assert "cpu" in found.ready and "clblast" not in found.ready
    assert re.search(r"clblast +not ready: its plug-in is not installed", str(found))
    for problem, remedy in re.findall(r"(?:cuda|clblast) +not ready: (.*)\n +remedy: (.*)", str(found)):
        assert ("build xblas" in remedy) == ("plug-in is not installed" in problem)
