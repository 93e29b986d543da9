xblas_sources(NAMES driver_names.c form_names.c reduction_names.c vector_names.c
  PER_PRECISION balance.c blocks.c chain.c conditions.c deflation.c drivers.c eigenvectors.c hessenberg.c multishift.c
    operations.c reorder.c single_bulge.c small_sylvester.c swap.c sylvester.c updates.c vectors_on_device.c)
