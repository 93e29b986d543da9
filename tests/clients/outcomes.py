"""A pytest plug-in for suite.sh."""

import os
from pathlib import Path


def pytest_collection_modifyitems(items):
    if "ONLY" in os.environ:
        wanted = {line.partition(" ")[2] for line in Path(os.environ["ONLY"]).read_text().splitlines()}
        items[:] = [item for item in items if item.nodeid in wanted]


def pytest_runtest_logreport(report):
    if not report.passed:
        with Path(os.environ["OUTCOMES"]).open("a") as outcomes:
            print(report.outcome, report.nodeid, file=outcomes)
