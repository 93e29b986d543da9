"""Keeps a matrix on the GPU through ctypes, and finds its largest singular value by power iteration.

xblas run python3 resident.py
"""

import ctypes
from ctypes import c_double, c_size_t, c_void_p

import numpy as np

COLUMN_MAJOR, AS_STORED, TRANSPOSED = 102, 111, 112

xblas = ctypes.CDLL("libxblas.so.1")  # already loaded, under `xblas run`
xblas.xblas_status_message.restype = xblas.xblas_last_backend.restype = ctypes.c_char_p
xblas.xblas_device_copy.argtypes = [c_void_p, c_size_t, c_void_p, *[c_size_t] * 4]
xblas.cblas_dnrm2.restype = c_double


def require(status: int) -> None:
    if status != 0:
        raise RuntimeError(xblas.xblas_status_message(status).decode())


def upload(values: np.ndarray) -> c_void_p:
    by_columns, pointer = np.asfortranarray(values, dtype=np.float64), c_void_p()
    count = by_columns.size
    require(xblas.xblas_device_malloc(ctypes.byref(pointer), c_size_t(8 * count)))
    require(xblas.xblas_device_copy(pointer, count, by_columns.ctypes.data, count, count, 1, 8))
    return pointer


def main() -> None:
    n = 1000
    matrix = np.random.default_rng(1).random((n, n))
    a, x, y = upload(matrix), upload(np.ones(n)), upload(np.zeros(n))
    for _ in range(10):
        for trans, source, target in (AS_STORED, x, y), (TRANSPOSED, y, x):
            scale = c_double(1 / xblas.cblas_dnrm2(n, source, 1))
            xblas.cblas_dgemv(COLUMN_MAJOR, trans, n, n, scale, a, n, source, 1, c_double(0), target, 1)
    largest = xblas.cblas_dnrm2(n, x, 1)
    print(f"{largest:.6f} on {xblas.xblas_last_backend().decode()}")
    print("NumPy agrees:", np.isclose(largest, np.linalg.norm(matrix, 2), rtol=1e-12))
    for pointer in a, x, y:
        require(xblas.xblas_device_free(pointer))


if __name__ == "__main__":
    main()
