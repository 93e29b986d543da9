"""Describes xblas's state, and the machine as it sees it."""

from __future__ import annotations

from typing import NamedTuple

from ._clients import clients
from ._library import describe, library, text
from ._settings import BACKENDS
from ._switch import is_enabled

# "host" is left out, since each package keeps its own library for the routines that xblas does not own.
TOPICS = ("cpu", "gpus", "backends", "tuning", "crossovers")


class Info(NamedTuple):
    """What `info()` has found. It prints as a report.

    Attributes:
        version: The library's.
        enabled: Whether calls go to xblas.
        clients: For each of NumPy, SciPy and PyTorch that has been imported, whether its calls do.
        backend: "auto", or the back end that is forced.
        threads: The most that a call would use now.
        ready: The back ends that have started.
        machine: Sections of `xblas info`: the CPU, the GPUs, and why any back end is not ready.
    """

    version: str
    enabled: bool
    clients: dict[str, bool]
    backend: str
    threads: int
    ready: tuple[str, ...]
    machine: str

    def __repr__(self) -> str:
        lines = [f"xblas {self.version}, {'enabled' if self.enabled else 'not enabled'}"]
        lines += [f"  {name}: on {'xblas' if is_on else 'its own BLAS'}" for name, is_on in self.clients.items()]
        return "\n".join([*lines, self.machine])


def info() -> Info:
    """Says whether xblas is enabled, which packages it serves, and what it can run on.

    To find that out it starts every back end, and so any GPU.
    """
    xblas = library()
    return Info(
        version=text(xblas.xblas_version()),
        enabled=is_enabled(),
        clients=clients(),
        backend=text(xblas.xblas_get_backend()),
        threads=xblas.xblas_get_num_threads(),
        ready=tuple(name for name in BACKENDS if name != "auto" and not xblas.xblas_backend_problem(name.encode())),
        machine="".join(map(describe, TOPICS)).rstrip(),
    )
