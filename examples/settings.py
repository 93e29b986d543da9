"""Reaches xblas.h through ctypes, to choose a back end and ask where a call ran.

xblas run python3 settings.py
"""

import ctypes

import numpy as np


def main() -> None:
    xblas = ctypes.CDLL("libxblas.so.1")  # already loaded, under `xblas run`
    xblas.xblas_last_backend.restype = ctypes.c_char_p
    xblas.xblas_backend_problem.restype = ctypes.c_char_p
    a, b = np.ones((300, 200)), np.ones((200, 100))
    for name in ("reference", "cpu", "cublas"):
        if xblas.xblas_set_backend(name.encode()) == 0:
            corner = (a @ b)[0, 0]
            print(f"{corner:g} from {xblas.xblas_last_backend().decode()}")
        else:
            print(f"no {name}: {xblas.xblas_backend_problem(name.encode()).decode()}")


if __name__ == "__main__":
    main()
