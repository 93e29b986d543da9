xblas_sources(NAMES names.c PER_PRECISION condition.c factor.c inverse.c on_device.c solve.c)
