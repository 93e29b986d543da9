"""A faster BLAS and LAPACK for NumPy, SciPy, scikit-learn and PyTorch, on the CPU and on NVIDIA's GPUs.

    import xblas
    xblas.enable()

Importing the package changes nothing, and does not load the library.
"""

from typing import TYPE_CHECKING

from ._info import Info, info
from ._ipython import load_ipython_extension, unload_ipython_extension
from ._profile import Profile, Row, profile
from ._settings import settings
from ._switch import disable, enable, is_enabled

__all__ = [
    "Info",
    "Profile",
    "Row",
    "disable",
    "enable",
    "info",
    "is_enabled",
    "load_ipython_extension",
    "profile",
    "settings",
    "unload_ipython_extension",
]

if TYPE_CHECKING:
    __version__: str
else:

    def __getattr__(name: str) -> str:
        """Looks `__version__` up only when it is asked for, since that is slow."""
        if name != "__version__":
            raise AttributeError(f"module 'xblas' has no attribute {name!r}")
        from importlib.metadata import version

        return version("xblas")
