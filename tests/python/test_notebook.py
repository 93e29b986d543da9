"""The IPython extension, in a real kernel."""

from pathlib import Path

import nbformat
from nbclient import NotebookClient


def outputs_of(notebook, **options):
    NotebookClient(notebook, timeout=600, **options).execute()
    return [cell.outputs for cell in notebook.cells if cell.cell_type == "code"]


def test_example():
    notebook = nbformat.read(Path(__file__).parents[2] / "examples/tour.ipynb", 4)
    outputs = [output for cell in outputs_of(notebook) for output in cell]
    pages = "".join(output.get("data", {}).get("text/html", "") for output in outputs)
    assert all(f">{word}</td>" in pages for word in ("dgemm", "dgesdd", "forwarded", "reference"))
    assert not [output for output in outputs if output.get("name") == "stderr"]


def test_magic():
    sources = [
        "%load_ext xblas\nimport numpy as np, xblas",
        "%%xblas_profile\na = np.eye(9) @ np.eye(9)\n%pwd\nint(a.sum())",
        "%%xblas_profile\nb = a + 1\nb[99]",
        "%%xblas_profile a @ a\npass",
        "%unload_ext xblas\nxblas.is_enabled(), int(b.sum())",
    ]
    notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(source) for source in sources])
    loaded, (table, value), (error,), (misuse,), (after,) = outputs_of(notebook, allow_errors=True)
    assert loaded == [] and ">dgemm</td>" in table.data["text/html"] and value.data["text/plain"] == "9"
    assert error.ename == "IndexError" and "takes no arguments" in misuse.text
    assert after.data["text/plain"] == "(False, 90)"
