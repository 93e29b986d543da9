"""Tells the library where pip, conda and NVIDIA's installer have put cuBLAS and cuSOLVER."""

from __future__ import annotations

import os
import sys

VARIABLE = "XBLAS_CUBLAS_PATH"
FILES = ("libcublas.so.13", "libcusolver.so.12", "libcublas.so.12", "libcusolver.so.11")


def likely_folders() -> list[str]:
    """Those of this Python come first, since PyTorch or CuPy would be given the same copy if imported later."""
    packages = [os.path.join(site, "nvidia", name) for site in sys.path for name in ("cu13", "cublas", "cusolver")]
    prefixes = [sys.prefix, sys.base_prefix, os.environ.get("CONDA_PREFIX", "")]
    toolkits = [os.environ.get("CUDA_HOME", ""), os.environ.get("CUDA_PATH", ""), "/usr/local/cuda"]
    roots = [root for root in packages + prefixes + toolkits if os.path.isabs(root)]
    return [os.path.join(root, name) for root in roots for name in ("lib", "lib64")]


def publish_cublas_path() -> None:
    """Adds the folders that have either library to the variable, after any that the user has named."""
    found = [
        os.path.realpath(folder)
        for folder in likely_folders()
        if any(os.path.exists(os.path.join(folder, file)) for file in FILES)
    ]
    if found:
        named = [folder for folder in os.environ.get(VARIABLE, "").split(":") if folder]
        os.environ[VARIABLE] = ":".join(dict.fromkeys(named + found))
