"""`%load_ext xblas`, and the cell magic `%%xblas_profile`."""

from __future__ import annotations

from typing import Any

from ._profile import profile
from ._switch import disable, enable


def load_ipython_extension(shell: Any) -> None:
    """Enables xblas and defines `%%xblas_profile`. IPython calls this for `%load_ext xblas`."""
    from IPython.core.error import UsageError
    from IPython.display import display

    def xblas_profile(line: str, cell: str) -> object:
        """Runs the cell, and shows which BLAS and LAPACK routines it called, where they ran, and why."""
        if line.strip():
            raise UsageError("%%xblas_profile takes no arguments. The code goes on the lines below it.")
        with profile() as recorded:
            value = _run(shell, cell)
        display(recorded)  # type: ignore[no-untyped-call]
        return value

    shell.register_magic_function(xblas_profile, "cell")
    enable()


def unload_ipython_extension(shell: Any) -> None:
    """Disables xblas. IPython calls this for `%unload_ext xblas`."""
    shell.magics_manager.magics["cell"].pop("xblas_profile", None)
    disable()


def _run(shell: Any, cell: str) -> object:
    """Returns the value of a final expression. Unlike `run_cell`, it lets an exception fail the outer cell."""
    import ast

    source = shell.transform_cell(cell)
    name = shell.compile.cache(source)  # so that a traceback can quote it
    tree = shell.transform_ast(shell.compile.ast_parse(source, name))
    last = tree.body.pop() if tree.body and isinstance(tree.body[-1], ast.Expr) else None
    shell.ex(shell.compile(tree, name, "exec"))
    return shell.ev(shell.compile(ast.Expression(last.value), name, "eval")) if last else None
