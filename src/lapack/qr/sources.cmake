xblas_sources(NAMES names.c kin_names.c
  PER_PRECISION compact.c factor.c forecast_pivots.c lazy_pivots.c lq.c on_device.c operations.c pivoting.c reflectors.c tall.c)
