"""Finding cuBLAS and cuSOLVER, with empty libraries in the places where pip and conda put them."""

import os

import pytest
from support import python, run

PIP_12 = ["site/nvidia/cublas/lib/libcublas.so.12", "site/nvidia/cusolver/lib/libcusolver.so.11"]
PIP_13 = ["site/nvidia/cu13/lib/libcublas.so.13", "site/nvidia/cu13/lib/libcusolver.so.12"]
CONDA_12 = ["conda/lib/libcublas.so.12", "conda/lib/libcusolver.so.11"]
OWN_12 = ["own/libcublas.so.12", "own/libcusolver.so.11"]
DRIVER_12 = "libcuda.so.1"

PROGRAM = "import os, sys, xblas; xblas.enable(); os.execv(sys.argv[1], sys.argv[1:])"


def install(root, files):
    for file in (root / name for name in files):
        file.parent.mkdir(parents=True, exist_ok=True)
        function = "cublasCreate_v2" if "cublas" in file.name else "cusolverDnCreate"
        file.with_suffix(".c").write_text(f"void {function}(void) {{}}")
        assert run("cc", "-shared", f"-Wl,-soname,{file.name}", "-o", file, file.with_suffix(".c")).returncode == 0


def probe(root, loaded):
    return python(
        *("-c", PROGRAM, os.environ["VENDOR_PROBE"], *loaded),
        LD_LIBRARY_PATH=f"{os.environ['FAKE_DRIVER_FOLDER']}:{root}/site/nvidia/cublas/lib" if loaded else "",
        PYTHONPATH=f"{os.environ['PYTHONPATH']}:{root}/site",
        CONDA_PREFIX=f"{root}/conda",
        XBLAS_CUBLAS_PATH=f":{root}/own",
    )


@pytest.mark.parametrize(
    ("expected", "others", "loaded"),
    [
        (PIP_12, [], []),
        (PIP_13, CONDA_12, []),
        (CONDA_12, [], []),
        (OWN_12, PIP_13, []),
        (PIP_12, PIP_13, ["libcublas.so.12"]),
        (PIP_12, PIP_13, [DRIVER_12]),
    ],
)
def test_choice(expected, others, loaded, tmp_path):
    install(tmp_path, expected + others)
    assert probe(tmp_path, loaded).stdout.splitlines() == [str(tmp_path / name) for name in expected]


def test_failure_names_the_extra(tmp_path):
    (tmp_path / "own").mkdir()
    (tmp_path / OWN_12[0]).touch()
    result = probe(tmp_path, [DRIVER_12])
    assert result.returncode == 1 and "xblas[cu12]" in result.stdout and "libcublas.so.12" in result.stdout
