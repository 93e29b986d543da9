"""What the tests share. What they are about cannot be undone within a process, such as the order of imports."""

import functools
import os
import subprocess
import sys
from pathlib import Path

import xblas

COMMAND = Path(xblas.__file__).parent.parent / "bin/xblas"


def run(*command, **environment):
    return subprocess.run(
        command, env={**os.environ, **environment}, capture_output=True, text=True, timeout=600, check=False
    )


def python(*arguments, **environment):
    return run(sys.executable, *arguments, **environment)


def in_new_process(test, prefix=(), **environment):
    @functools.wraps(test)
    def outer(**arguments):
        call = f"import {test.__module__} as tests; tests.{test.__name__}.__wrapped__(**{arguments!r})"
        result = run(*prefix, sys.executable, "-W", "error::RuntimeWarning", "-c", call, **environment)
        assert result.returncode == 0, result.stdout + result.stderr

    return outer


def under_xblas_run(test):
    return in_new_process(test, (sys.executable, COMMAND, "run"))


def loaded_files():
    return {line.split(maxsplit=5)[-1] for line in Path("/proc/self/maps").read_text().splitlines()}


def own_threads():
    return sum(name.read_text() == "xblas\n" for name in Path("/proc/self/task").glob("*/comm"))


def is_product_on_xblas(_=None):
    import numpy as np

    with xblas.profile() as recorded:
        assert (np.ones((40, 30)) @ np.ones((30, 20)) == 30).all()
    return recorded.calls("dgemm") == 1
