# The library's sources outside the families of LAPACK, each of which lists its own.
xblas_sources(
  ONCE
    api/*.c forward/*.c forward/*.S lapack/panels.c entry/errors.c entry/lapacke_support.c dispatch/*.c
    backends/*.c backends/cpu/tuning.c backends/cuda/inventory.c device/*.c device/loader/vendor.c
    core/executor.c runtime/*.c
  PER_PRECISION
    entry/lapacke.c dispatch/typed/*.c device/typed/*.c backends/reference/*.c backends/openblas/*.c
    backends/cpu/level2.c backends/cpu/matcopy.c backends/cpu/packed.c backends/cpu/panels.c backends/cpu/product*.c
    backends/cpu/reduce.c backends/cpu/slots.c backends/cpu/triangular.c
    backends/cpu/update.c core/arrays.c core/blas_operations.c core/step_operations.c
  NAMES
    blas1/*.c blas2/*.c blas3/*.c)
