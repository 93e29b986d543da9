"""Settings that hold for a block of code."""

from __future__ import annotations

import contextlib
import operator
from typing import Iterator

from ._library import OK, library, text
from ._threadpool import MOST_THREADS

BACKENDS = ("auto", "reference", "cpu", "openblas", "cuda", "cublas", "clblast")


@contextlib.contextmanager
def settings(*, backend: str | None = None, threads: int | None = None) -> Iterator[None]:
    """Changes xblas's settings within a `with` block, for all threads of this process.

    Args:
        backend: "auto", or a back end that is then given every call that it supports: "reference", "cpu",
            "openblas", "cuda", "cublas" or "clblast".
        threads: The most threads for one call, or 0 for one on each usable core. A lower limit from threadpoolctl or
            `torch.set_num_threads` still holds.

    Raises:
        ValueError: There is no such back end, or the count is negative.
        RuntimeError: The back end cannot start. The message says why, and neither setting has changed.
    """
    if threads is not None and operator.index(threads) < 0:
        raise ValueError(f"threads must be 0 or more, not {threads}")
    if backend is not None and str(backend).lower() not in BACKENDS:
        raise ValueError(f"backend must be one of {', '.join(BACKENDS)}, not {backend!r}")

    xblas = library()
    with contextlib.ExitStack() as undo:
        if backend is not None:
            before = xblas.xblas_get_backend()
            if xblas.xblas_set_backend(backend.encode()) != OK:
                problem = text(xblas.xblas_backend_problem(backend.encode()))
                raise RuntimeError(f"the {backend} back end cannot start: {problem}")
            undo.callback(_restore_backend, before)
        if threads is not None:
            undo.callback(xblas.xblas_set_own_threads, xblas.xblas_get_own_threads())
            xblas.xblas_set_own_threads(min(operator.index(threads), MOST_THREADS))
        yield


def _restore_backend(name: bytes) -> None:
    """One that XBLAS_BACKEND named may never have been able to start."""
    if library().xblas_set_backend(name) != OK:
        library().xblas_set_backend(b"auto")
