"""Which of the well-known packages have been imported, and whether their calls reach xblas."""

from __future__ import annotations

import os
import sys

from ._library import library

# A module of each that calls BLAS or LAPACK. scikit-learn calls them through the first two.
MODULES = {"NumPy": "numpy.linalg._umath_linalg", "SciPy": "scipy.linalg.cython_blas"}


def clients() -> dict[str, bool]:
    """For each that has been imported, whether xblas serves it now."""
    files = {name: getattr(sys.modules.get(module), "__file__", None) for name, module in MODULES.items()}
    if "torch._C" in sys.modules:
        files["PyTorch"] = "libtorch_cpu.so"
    return {name: bool(library().xblas_serves(os.fsencode(file))) for name, file in files.items() if file}
