xblas_sources(NAMES symmetric.c hermitian.c PER_PRECISION condition.c factor.c inverse.c on_device.c panel.c solve.c transpose.c)
