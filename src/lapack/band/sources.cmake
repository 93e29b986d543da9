xblas_sources(NAMES names.c tridiagonal_names.c PER_PRECISION cholesky.c copies.c lu.c operations.c schedule.c
    solve.c tridiagonal.c)
