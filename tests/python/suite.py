"""Runs a package's own tests after a late enable(), and again after disable(). usage: suite.py PACKAGE"""

import sys

import numpy as np
import pytest
import scipy.linalg
from threadpoolctl import threadpool_limits

import xblas


class Skips(set):
    __hash__ = object.__hash__

    def pytest_runtest_logreport(self, report):
        if report.skipped:
            self.add(report.nodeid)


def run_suite():
    skips = Skips()
    with xblas.profile() as recorded:
        assert pytest.main(["-q", "-p", "no:cacheprovider", "--pyargs", sys.argv[1]], [skips]) == 0
    return skips, recorded


if __name__ == "__main__":
    scipy.linalg.svd(np.ones((50, 50)) @ np.ones((50, 50)))
    assert xblas.enable()
    our_skips, ours = run_suite()
    assert all(ours.calls(routine, "cpu") for routine in ("dgesv", "zgesdd", "dgeqrf")), ours
    assert xblas.disable()
    with threadpool_limits(1):  # OpenBLAS's threads crawl while another test has a core
        their_skips, theirs = run_suite()
    assert theirs.calls() == 0, theirs
    assert our_skips <= their_skips, our_skips - their_skips
