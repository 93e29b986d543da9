xblas_sources(NAMES names.c PER_PRECISION band_on_device.c eigh.c generalized.c tridiagonalize.c two_stages.c)
