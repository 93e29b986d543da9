xblas_sources(NAMES names.c PER_PRECISION condition.c factor.c on_device.c solve.c strips.c)
