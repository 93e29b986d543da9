xblas_sources(NAMES names.c PER_PRECISION band_on_device.c bidiagonalize.c svd.c two_stages.c)
