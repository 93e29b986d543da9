"""Makes xblas known to threadpoolctl."""

from __future__ import annotations

import functools

from ._library import library, text

MOST_THREADS = 2**31 - 1  # ctypes would wrap a larger count around


@functools.lru_cache(maxsize=None)
def register_controller() -> None:
    """Does nothing without threadpoolctl 3.2 or later."""
    try:
        from threadpoolctl import LibController, register
    except ImportError:
        return

    class XblasController(LibController):  # type: ignore[misc]
        """Has only xblas's own count, since threadpoolctl saves and restores those of the other libraries itself."""

        user_api = "blas"
        internal_api = "xblas"
        filename_prefixes = ("libxblas.so",)
        check_symbols = ("xblas_get_own_threads",)

        def get_num_threads(self) -> int:
            return int(library().xblas_get_own_threads())

        def set_num_threads(self, num_threads: int) -> None:
            library().xblas_set_own_threads(min(int(num_threads), MOST_THREADS))

        def get_version(self) -> str:
            return text(library().xblas_version())

        def set_additional_attributes(self) -> None:
            self.threading_layer = "pthreads"
            self.architecture = text(library().xblas_get_isa())

    register(XblasController)
