# Other people's programs. scripts/install-clients installs Julia, and the Pythons other than the system's.
if(XBLAS_SANITIZE)
  return()
endif()

xblas_test(languages clients ${tests}/clients/languages.sh $<TARGET_FILE:xblas_cli>)
# Their trampolines look names up in different ways.
foreach(julia julia_1.10 julia_1.12)
  xblas_test(${julia} clients ${tests}/clients/julia.sh $<TARGET_FILE:xblas_cli> $<TARGET_FILE:xblas>
    ${PROJECT_BINARY_DIR}/python/${julia}/bin/julia)
endforeach()
xblas_test(mpi clients ${tests}/clients/mpi.sh $<TARGET_FILE:xblas_cli> ${lib_dir}/scalapack/openmpi-tests)
set_tests_properties(mpi PROPERTIES RUN_SERIAL ON)
foreach(origin system wheels conda)
  set(python ${PROJECT_BINARY_DIR}/python/${origin}/bin/python3)
  if(origin STREQUAL system)
    set(python /usr/bin/python3)
  endif()
  xblas_test(python_${origin} clients ${tests}/clients/python.sh $<TARGET_FILE:xblas_cli> ${python})
  if(NOT origin STREQUAL conda)
    xblas_test(numpy_${origin} clients ${tests}/clients/suite.sh $<TARGET_FILE:xblas_cli> ${python} numpy.linalg)
    xblas_test(scipy_${origin} clients ${tests}/clients/suite.sh $<TARGET_FILE:xblas_cli> ${python} scipy.linalg)
  endif()
endforeach()

