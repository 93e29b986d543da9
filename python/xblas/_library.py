"""Opens libxblas, and declares the parts of xblas.h that the package uses."""

from __future__ import annotations

import ctypes
import functools
import os
from ctypes import POINTER, c_char_p, c_double, c_int, c_int64, c_size_t, c_void_p

from ._cublas import publish_cublas_path

FOLDER = os.path.dirname(os.path.abspath(__file__))
SONAME = "libxblas.so.1"
OK, BAD_VALUE, UNAVAILABLE, TOO_LATE = range(4)


class ProfileRow(ctypes.Structure):
    """xblas_profile_row, with its traffic written out."""

    _fields_ = (
        ("routine", c_char_p),
        ("backend", c_char_p),
        ("reason", c_char_p),
        ("size_from", c_int64),
        ("calls", c_int64),
        ("seconds", c_double),
        ("flops", c_double),
        ("bytes_moved", c_int64),
        ("copy_seconds", c_double),
        ("compute_seconds", c_double),
    )


# The type of each result, and then those of the arguments.
PROTOTYPES = {
    "xblas_backend_problem": (c_char_p, c_char_p),
    "xblas_describe": (c_void_p, c_char_p),
    "xblas_disable": (c_int,),
    "xblas_enable": (c_int,),
    "xblas_get_backend": (c_char_p,),
    "xblas_get_isa": (c_char_p,),
    "xblas_get_num_threads": (c_int,),
    "xblas_get_own_threads": (c_int,),
    "xblas_get_profile": (c_char_p,),
    "xblas_read_profile": (c_size_t, POINTER(ProfileRow), c_size_t),
    "xblas_serves": (c_int, c_char_p),
    "xblas_set_backend": (c_int, c_char_p),
    "xblas_set_own_threads": (c_int, c_int),
    "xblas_set_profile": (c_int, c_char_p),
    "xblas_status_message": (c_char_p, c_int),
    "xblas_version": (c_char_p,),
}


def is_preloaded() -> bool:
    """Whether the loader itself binds calls to xblas, as it does under `xblas run`."""
    return hasattr(ctypes.CDLL(None), "xblas_version")


@functools.lru_cache(maxsize=None)
def library() -> ctypes.CDLL:
    """The copy that the process already has, or else the package's. Raises OSError if that cannot be used."""
    try:
        found = ctypes.CDLL(SONAME, mode=os.RTLD_NOLOAD)
    except OSError:
        found = ctypes.CDLL(os.path.join(FOLDER, "lib", SONAME))
    for name, (result, *arguments) in PROTOTYPES.items():
        if not hasattr(found, name):
            raise OSError(f"this process has already loaded an older {SONAME}, which lacks {name}")
        function = getattr(found, name)
        function.restype, function.argtypes = result, arguments
    found.xblas_disable()  # keeps its names out of the global scope, from which nothing could take them back
    publish_cublas_path()
    return found


def text(letters: bytes) -> str:
    """Decodes a string of the library's, which may quote a path in any encoding."""
    return letters.decode(errors="replace")


def describe(topic: str) -> str:
    """One section of `xblas info`."""
    address = library().xblas_describe(topic.encode())
    if not address:
        raise MemoryError
    try:
        return text(ctypes.string_at(address))
    finally:
        ctypes.CDLL(None).free(c_void_p(address))
