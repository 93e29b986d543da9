"""Records what ran where, and why."""

from __future__ import annotations

import contextlib
import threading
import time
from typing import Dict, Iterator, NamedTuple, Tuple

from ._library import ProfileRow, library, text
from ._switch import is_enabled
from ._table import as_html, as_text


class Row(NamedTuple):
    """The calls of one routine that ran on one back end, at similar sizes and for the same reason.

    Attributes:
        routine: LAPACK's name for it, such as "dgemm".
        backend: Where it ran. "openblas" also stands for whichever library had a routine that xblas does not own.
        size_from: The geometric mean of a call's dimensions is at least this, and less than four times this. It is 0
            for a routine that xblas does not own.
        reason: Why a large call stayed on the CPU, or "forwarded", or nothing.
        calls: How many there were.
        seconds: Their time, without that of calls nested in them.
        flops: Their floating-point operations, where xblas knows them.
        bytes_moved: What they sent to and from a GPU.
    """

    routine: str
    backend: str
    size_from: int
    reason: str
    calls: int
    seconds: float
    flops: float
    bytes_moved: int


Tally = Dict[Tuple[str, str, int, str], Row]

HEADINGS = ("routine", "backend", "calls", "seconds", "size", "GFLOP/s", "note")
NUMERIC_COLUMNS = range(2, 6)


class Profile:
    """What `profile()` has recorded. It prints as a table, and a notebook shows it as HTML."""

    def __init__(self) -> None:
        self._before = _read_tally()
        self._began = time.perf_counter()
        self._was_enabled = is_enabled()
        self._final: tuple[list[Row], float] | None = None

    @property
    def rows(self) -> list[Row]:
        """The slowest first. `pandas.DataFrame` takes them as they are."""
        if self._final:
            return list(self._final[0])
        rows = (_add(row, self._before.get(key), -1) for key, row in _read_tally().items())
        return sorted((row for row in rows if row.calls > 0), key=lambda row: -row.seconds)

    @property
    def wall_seconds(self) -> float:
        """The time that the block has taken."""
        return self._final[1] if self._final else time.perf_counter() - self._began

    def calls(self, routine: str | None = None, backend: str | None = None) -> int:
        """The number of calls, of one routine or of all, and on one back end or on all."""
        return sum(row.calls for row in self.rows if routine in (None, row.routine) and backend in (None, row.backend))

    def __repr__(self) -> str:
        return as_text(self._summary(), self._cells(), NUMERIC_COLUMNS)

    def _repr_html_(self) -> str:
        return as_html(self._summary(), self._cells(), NUMERIC_COLUMNS)

    def _finish(self) -> None:
        wall_seconds = self.wall_seconds
        self._final = self.rows, wall_seconds
        self._was_enabled |= is_enabled()

    def _summary(self) -> str:
        calls, seconds = self.calls(), sum(row.seconds for row in self.rows)
        if calls == 0 and not self._was_enabled:
            return "No call reached xblas, because it is not enabled. Call xblas.enable() first."
        if calls == 0:
            return "No call reached xblas in this process. xblas.info() says which packages it serves."
        return (
            f"xblas profile: {calls} {'call' if calls == 1 else 'calls'} took {seconds:.6f} s, "
            f"in {self.wall_seconds:.6f} s of wall time ({seconds / self.wall_seconds:.0%})"
        )

    def _cells(self) -> list[tuple[str, ...]]:
        rows = self.rows
        return [HEADINGS, *map(_cells_of, rows)] if rows else []


@contextlib.contextmanager
def profile() -> Iterator[Profile]:
    """Records the BLAS and LAPACK calls that any thread of this process makes within a `with` block.

    with xblas.profile() as p:
        numpy.linalg.svd(a)
    print(p)
    """
    with _counting:
        recorded = Profile()
        try:
            yield recorded
        finally:
            recorded._finish()


class _Counting:
    """Keeps the library counting while any profile is open, and leaves one that XBLAS_PROFILE asked for alone."""

    def __init__(self) -> None:
        self.lock = threading.Lock()
        self.users = 0
        self.is_ours = False

    def __enter__(self) -> None:
        with self.lock:
            if library().xblas_get_profile() is None:
                self.is_ours = True
                library().xblas_set_profile(b"")
            self.users += 1

    def __exit__(self, *exception: object) -> None:
        with self.lock:
            self.users -= 1
            if self.users == 0 and self.is_ours:
                self.is_ours = False
                library().xblas_set_profile(None)


_counting = _Counting()


def _add(row: Row, other: Row | None, sign: int = 1) -> Row:
    if other is None:
        return row
    return row._replace(
        calls=row.calls + sign * other.calls,
        seconds=max(0.0, row.seconds + sign * other.seconds),
        flops=row.flops + sign * other.flops,
        bytes_moved=row.bytes_moved + sign * other.bytes_moved,
    )


def _read_tally() -> Tally:
    """All calls that the process has counted, summed over its threads."""
    buffer = (ProfileRow * 0)()
    while (count := library().xblas_read_profile(buffer, len(buffer))) > len(buffer):
        buffer = (ProfileRow * (2 * count))()
    tally: Tally = {}
    for raw in buffer[:count]:
        key = text(raw.routine), text(raw.backend), raw.size_from, text(raw.reason)
        tally[key] = _add(Row(*key, raw.calls, raw.seconds, raw.flops, raw.bytes_moved), tally.get(key))
    return tally


def _cells_of(row: Row) -> tuple[str, ...]:
    sizes = f"{row.size_from}-{4 * row.size_from - 1}" if row.size_from else ""
    speed = f"{1e-9 * row.flops / row.seconds:.1f}" if row.flops and row.seconds else ""
    moved = f"{1e-6 * row.bytes_moved:.1f} MB moved" if row.bytes_moved else ""
    note = "; ".join(filter(None, (moved, row.reason)))
    return row.routine, row.backend, str(row.calls), f"{row.seconds:.6f}", sizes, speed, note
