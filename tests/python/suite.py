"""Runs a package's own tests after a late enable(), and again after disable(). usage: suite.py PACKAGE"""

import multiprocessing
import sys
from concurrent.futures import ProcessPoolExecutor

import numpy as np
import pytest
import scipy.linalg
from threadpoolctl import threadpool_limits

import xblas


class Skips:
    def __init__(self):
        self.names = set()

    def pytest_runtest_logreport(self, report):
        if report.skipped:
            self.names.add(report.nodeid)


def run_suite(is_undone):
    assert xblas.enable()
    scipy.linalg.svd(np.ones((50, 50)) @ np.ones((50, 50)))
    if is_undone:
        assert xblas.disable()
        threadpool_limits(1)  # OpenBLAS's threads crawl while another test has a core
    skips = Skips()
    with xblas.profile() as recorded:
        assert pytest.main(["-q", "-p", "no:cacheprovider", "--pyargs", sys.argv[1]], [skips]) == 0
    return skips.names, {row.routine for row in recorded.rows}


if __name__ == "__main__":
    # A suite cannot run twice in one process, since some of its parameters come from iterators.
    spawn = multiprocessing.get_context("spawn")
    with ProcessPoolExecutor(1, spawn) as first, ProcessPoolExecutor(1, spawn) as second:
        enabled, undone = first.submit(run_suite, False), second.submit(run_suite, True)
    (our_skips, ours), (their_skips, theirs) = enabled.result(), undone.result()
    assert ours >= {"dgesv", "zgesdd", "dgeqrf"} and not theirs, (ours, theirs)
    assert our_skips <= their_skips, our_skips - their_skips
