"""Turns xblas on and off."""

from __future__ import annotations

import warnings

from ._clients import clients
from ._library import OK, TOO_LATE, UNAVAILABLE, is_preloaded, library, text

_is_on = False


def is_enabled() -> bool:
    """Whether calls go to xblas, after `enable()` or because the program was started by `xblas run`."""
    return _is_on or is_preloaded()


def enable() -> bool:
    """Sends the BLAS and LAPACK calls of NumPy, SciPy, scikit-learn, PyTorch and other extensions to xblas.

    They may be imported before or after. Workers that joblib or multiprocessing starts from now on do the same.
    Routines that xblas does not own stay with the library that had them.

    Returns True, or else changes nothing, gives the reason in a RuntimeWarning, and returns False.
    """
    try:
        status = library().xblas_enable()
    except OSError as error:
        return _refuse(f"xblas is not enabled, because its library cannot be used: {error}")
    if status == UNAVAILABLE:
        return _refuse("xblas is not enabled, because libxblas_notice.so cannot be loaded. Install xblas again.")
    if status == TOO_LATE:
        return _refuse("xblas is not enabled, because `xblas compare` or gprof is timing this process without it.")
    if status != OK:
        return _refuse(f"xblas is not enabled: {text(library().xblas_status_message(status))}")

    served = clients()
    missed = " and ".join(name for name, is_served in served.items() if not is_served)
    reason = f"cannot reach {missed}, whose BLAS is built in, is missing, or has names that xblas does not know"
    if missed and not any(served.values()) and not is_enabled():
        library().xblas_disable()
        return _refuse(f"xblas is not enabled, because it {reason}.")

    from ._threadpool import register_controller  # here, since threadpoolctl is slow to import

    register_controller()
    _record(True)
    if missed:
        warnings.warn(f"xblas is enabled, but {reason}.", RuntimeWarning, stacklevel=2)
    return True


def disable() -> bool:
    """Gives all calls back to the libraries that had them before `enable()`.

    Returns True, or else changes nothing, gives the reason in a RuntimeWarning, and returns False.
    """
    if is_preloaded():
        return _refuse("xblas stays enabled, because it was preloaded, as by `xblas run`, or loaded globally.")
    if _is_on:
        library().xblas_disable()
        _record(False)
    return True


def _record(is_on: bool) -> None:
    from ._workers import pass_on_to_workers  # here, since multiprocessing is slow to import

    global _is_on
    if is_on != _is_on:
        _is_on = is_on
        pass_on_to_workers(enable if is_on else None)


def _refuse(message: str) -> bool:
    warnings.warn(message, RuntimeWarning, stacklevel=3)
    return False
