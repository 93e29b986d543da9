"""Times NumPy's linear algebra. Nothing here knows of xblas, so compare:

python3 linear_algebra.py
xblas run --profile python3 linear_algebra.py
"""

import sys
import time
from collections.abc import Callable

import numpy as np


def report(name: str, work: Callable[[], object]) -> None:
    work()
    began = time.perf_counter()
    work()
    print(f"{name:8} {time.perf_counter() - began:8.4f} s")


def main() -> None:
    n = int(sys.argv[1]) if len(sys.argv) > 1 else 1500
    a, b = np.random.default_rng(1).standard_normal((2, n, n))
    report("A @ B", lambda: a @ b)
    report("solve", lambda: np.linalg.solve(a, b[0]))
    report("inv", lambda: np.linalg.inv(a))
    report("eigh", lambda: np.linalg.eigh(a))
    report("svd", lambda: np.linalg.svd(a))
    print(f"solution error {np.abs(np.linalg.solve(a, a.sum(axis=1)) - 1).max():.1e}")


if __name__ == "__main__":
    main()
