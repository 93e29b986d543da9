"""Which other processes follow their parent."""

import multiprocessing
from concurrent.futures import ProcessPoolExecutor

import pytest
from support import in_new_process, is_product_on_xblas, python

import xblas


def in_worker(method, function=is_product_on_xblas):
    with multiprocessing.get_context(method).Pool(1) as pool:
        return pool.apply_async(function).get(timeout=300)


def threads_of_xblas():
    return xblas.info().threads


@pytest.mark.parametrize("method", ["fork", "spawn", "forkserver"])
@in_new_process
def test_multiprocessing(method):
    assert not in_worker(method)
    xblas.enable()
    assert in_worker(method)
    xblas.disable()
    assert not in_worker(method)


@in_new_process
def test_workers_of_workers():
    xblas.enable()
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        assert pool.submit(in_worker, "spawn").result(timeout=300)


@in_new_process
def test_joblib_replaces_its_workers():
    from joblib import Parallel, delayed, parallel_config

    def answers(function=is_product_on_xblas):
        return set(Parallel(2)(delayed(function)() for _ in range(6)))

    assert answers() == {False}
    xblas.enable()
    assert answers() == {True}
    with parallel_config("loky", inner_max_num_threads=3):
        assert answers(threads_of_xblas) == {3}
    xblas.disable()
    assert answers() == {False}


@in_new_process
def test_other_programs_are_left_alone():
    xblas.enable()
    assert python("-c", "import support; print(support.is_product_on_xblas())").stdout == "False\n"
