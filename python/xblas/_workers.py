"""Has the workers of multiprocessing, concurrent.futures and joblib enable xblas as they start.

A forked worker inherits the state itself. Any other is sent a pickle of its Process, with a copy of its parent's
configuration. So an entry there reaches every worker and, unlike LD_PRELOAD, no other program.
"""

from __future__ import annotations

import multiprocessing
import sys
from typing import Callable


class StartingStep:
    """Calls a function in the process that unpickles it."""

    def __init__(self, function: Callable[[], object]) -> None:
        self.function = function

    def __reduce__(self) -> tuple[object, ...]:
        return take_step, (self.function,)


def take_step(function: Callable[[], object]) -> StartingStep:
    """Calls the function, and keeps it for this worker's own workers."""
    function()
    return StartingStep(function)


def pass_on_to_workers(function: Callable[[], object] | None) -> None:
    """Sets the function that each new worker calls first, or removes it."""
    configuration = vars(multiprocessing.current_process())["_config"]
    if function:
        configuration["xblas"] = StartingStep(function)
    else:
        configuration.pop("xblas", None)

    # joblib keeps its workers for the next Parallel, unless they were started with other arguments.
    executor = sys.modules.get("joblib.executor")
    if getattr(executor, "_executor_args", None) is not None:
        vars(executor)["_executor_args"] = {}
