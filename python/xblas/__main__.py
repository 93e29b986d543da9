"""Runs a Python program with xblas enabled. Without one, says what xblas can run on."""

from __future__ import annotations

import argparse
import os
import runpy
import sys

from . import enable, info, profile


def run(target: str, is_module: bool) -> None:
    """Runs a script or a module as Python itself would."""
    if is_module:
        runpy.run_module(target, run_name="__main__", alter_sys=True)
        return
    if not getattr(sys.flags, "safe_path", sys.flags.isolated):
        sys.path[0] = os.path.dirname(os.path.realpath(target))  # in place of the working folder
    runpy.run_path(target, run_name="__main__")


def main() -> None:
    """The exit status is the program's."""
    parser = argparse.ArgumentParser(
        prog="python -m xblas",
        usage="%(prog)s [--profile] [SCRIPT | -m MODULE] [ARGUMENT...]",
        description=__doc__,
    )
    parser.add_argument("--profile", action="store_true", help="print what ran where at the end")
    parser.add_argument("-m", dest="is_module", action="store_true", help="run a module, and not a script")
    parser.add_argument("program", nargs=argparse.REMAINDER, help=argparse.SUPPRESS)
    options = parser.parse_args()
    program = options.program[1:] if options.program[:1] == ["--"] else options.program
    if not program and (options.is_module or options.profile):
        parser.error("name a script or a module to run")
    if program and not options.is_module and not os.path.exists(program[0]):
        parser.error(f"there is no script {program[0]}")

    is_on = enable()
    if not program:
        print(info())
        return
    sys.argv[:] = program
    if not (options.profile and is_on):
        run(program[0], options.is_module)
        return
    with profile() as recorded:
        try:
            run(program[0], options.is_module)
        finally:
            sys.stdout.flush()
            print(recorded, file=sys.stderr)


if __name__ == "__main__":
    main()
