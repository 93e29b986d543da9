xblas_sources(NAMES names.c PER_PRECISION by_pivoting.c by_svd.c resident.c drivers.c folding.c)
