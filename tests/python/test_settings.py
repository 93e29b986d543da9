"""settings() and threadpoolctl."""

import functools

import numpy as np
import pytest
from support import in_new_process, own_threads
from threadpoolctl import ThreadpoolController, threadpool_info, threadpool_limits

import xblas

with_three_threads = functools.partial(in_new_process, XBLAS_NUM_THREADS="3")


def backend_of_product(order=20):
    with xblas.profile() as p:
        np.ones((order, order)) @ np.ones((order, order))
    return p.rows[0].backend


def counts():
    return {library["internal_api"]: library["num_threads"] for library in threadpool_info()}


@in_new_process
def test_backend_is_restored():
    xblas.enable()
    with pytest.raises(KeyError), xblas.settings(backend="Reference"):
        with xblas.settings(backend="cpu"):
            assert backend_of_product() == "cpu"
        assert backend_of_product() == "reference"
        raise KeyError
    assert backend_of_product() == "cpu" and xblas.info().backend == "auto"


@with_three_threads
def test_bad_settings_change_nothing():
    for error, message, wanted in [
        (ValueError, "one of auto, ", {"backend": "fastest", "threads": 1}),
        (ValueError, "0 or more", {"backend": "reference", "threads": -1}),
        (TypeError, "integer", {"backend": "reference", "threads": 1.5}),
        (RuntimeError, "plug-in is not installed", {"backend": "clblast", "threads": 1}),
    ]:
        with pytest.raises(error, match=message), xblas.settings(**wanted):
            pass
        assert (xblas.info().backend, xblas.info().threads) == ("auto", 3)


@pytest.mark.parametrize("how", ["settings", "limits", "limits of xblas alone"])
@with_three_threads
def test_limit_on_threads(how):
    xblas.enable()
    before = counts()
    assert before["xblas"] == 3
    with {
        "settings": lambda: xblas.settings(threads=1),
        "limits": lambda: threadpool_limits(1, "blas"),
        "limits of xblas alone": lambda: ThreadpoolController().select(internal_api="xblas").limit(limits=1),
    }[how]():
        backend_of_product(900)
        assert own_threads() == 0 and counts()["xblas"] == 1
    assert counts() == before
    backend_of_product(900)
    assert own_threads() > 0


@with_three_threads
def test_limit_on_openmp_does_not_stick():
    import sklearn.cluster  # noqa: F401, for its OpenMP

    xblas.enable()
    with threadpool_limits(1, "openmp"), threadpool_limits(2, "blas"):
        assert xblas.info().threads == 1
    assert xblas.info().threads == 3
