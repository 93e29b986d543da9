"""import, enable() and disable(), with any distribution's NumPy."""

import ctypes
import os
import shutil
import sys
import types
from pathlib import Path

import pytest
from support import in_new_process, is_product_on_xblas, loaded_files, python, under_xblas_run

import xblas


def work():
    import numpy as np
    from scipy import linalg
    from sklearn.decomposition import PCA

    a = np.random.default_rng(1).standard_normal((90, 90))
    with xblas.profile() as recorded:
        assert np.allclose(np.linalg.solve(a, a @ a[0]), a[0])
        assert np.allclose(linalg.eigvalsh(a @ a.T), linalg.svdvals(a)[::-1] ** 2)
        assert np.isclose(linalg.eigvals(a, np.eye(len(a))).sum(), np.trace(a))
        assert np.isclose(PCA().fit(a).explained_variance_.sum(), a.var(axis=0, ddof=1).sum())
        assert linalg.blas.zdotc([1j, 2], [3, 4j]) == 5j
    return recorded


def assert_is_on_xblas(recorded):
    assert all(recorded.calls(name, "cpu") for name in ("dgesv", "dsyrk", "dsyevr", "dgesdd", "zdotc")), recorded
    assert recorded.calls("dggev", "openblas"), recorded


def test_import_does_nothing():
    result = python(
        "-c",
        "import os, sys; before = dict(os.environ); import xblas\n"
        "assert len(os.listdir('/proc/self/task')) == 1 and 'libxblas' not in open('/proc/self/maps').read()\n"
        "assert os.environ == before and not xblas.is_enabled()\n"
        "assert not {'numpy', 'threadpoolctl', 'multiprocessing', 'IPython'} & set(sys.modules)\n"
        "assert xblas.enable() and len(os.listdir('/proc/self/task')) == 1",
    )
    assert result.returncode == 0, result.stderr


@pytest.mark.parametrize("first", ["nothing", "numpy", "all"])
@in_new_process
def test_any_order_of_imports(first):
    if first == "numpy":
        assert not is_product_on_xblas()
    if first == "all":
        assert work().calls() == 0
    for _ in range(2):
        assert xblas.enable() and xblas.enable() and xblas.is_enabled()
        assert_is_on_xblas(work())
        assert xblas.disable() and xblas.disable() and not xblas.is_enabled()
        assert work().calls() == 0


@in_new_process
def test_imports_after_disable_keep_their_blas():
    assert xblas.enable() and xblas.info().enabled and xblas.disable()
    assert work().calls() == 0
    assert xblas.info().clients == {"NumPy": False, "SciPy": False}


@in_new_process
def test_forwarded_routines_stay_with_their_library():
    work()
    before = loaded_files()
    xblas.enable()
    assert_is_on_xblas(work())
    assert all("libxblas" in file for file in loaded_files() - before if "blas" in file or "lapack" in file)


@in_new_process
def test_errors_are_raised_as_before():
    import numpy as np
    from numpy.linalg import lapack_lite

    def outcome_of_misuse():
        x = np.ones(1)
        try:
            return lapack_lite.dorgqr(1, 1, 1, x, 0, x, x, 0, 0)["info"]
        except ValueError as error:
            return str(error)

    theirs = outcome_of_misuse()
    xblas.enable()
    assert outcome_of_misuse() == theirs
    with pytest.raises(np.linalg.LinAlgError):
        np.linalg.inv(np.ones((3, 3)))


@in_new_process
def test_package_without_a_blas_is_named():
    import _ctypes

    sys.modules["scipy.linalg.cython_blas"] = types.SimpleNamespace(__file__=getattr(_ctypes, "__file__", "libc.so.6"))
    with pytest.warns(RuntimeWarning, match="not enabled, because it cannot reach SciPy"):
        assert not xblas.enable()
    assert not xblas.is_enabled() and not is_product_on_xblas()
    with pytest.warns(RuntimeWarning, match="is enabled, but cannot reach SciPy,"):
        assert xblas.enable()
    assert is_product_on_xblas()


@pytest.mark.parametrize("file", ["libxblas.so.1", "xblas/libxblas_notice.so"])
def test_damaged_installation_says_why(file, tmp_path):
    shutil.copytree(Path(xblas.__file__).parent, tmp_path / "xblas")
    (tmp_path / "xblas/lib" / file).unlink()
    result = python("-c", "import xblas; print(xblas.enable(), xblas.is_enabled())", PYTHONPATH=str(tmp_path))
    assert result.stdout == "False False\n"
    assert "xblas is not enabled" in result.stderr and os.path.basename(file) in result.stderr


@under_xblas_run
def test_preloaded_library_stays():
    assert xblas.is_enabled() and xblas.enable()
    with pytest.warns(RuntimeWarning, match="preloaded"):
        assert not xblas.disable()
    assert_is_on_xblas(work())
    assert xblas.info().clients == {"NumPy": True, "SciPy": True}
    assert ctypes.CDLL(None).xblas_call_count(b"dgesv", None) == 1
