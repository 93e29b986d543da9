# Building, installing, and use from other projects.
if(XBLAS_SANITIZE)
  return()
endif()

xblas_test(install "" ${tests}/packaging/install.sh ${CMAKE_COMMAND} ${PROJECT_BINARY_DIR}
  ${PROJECT_SOURCE_DIR}/examples/integral_equation.c)
xblas_test(version "" ${tests}/packaging/version.sh ${CMAKE_COMMAND} ${PROJECT_BINARY_DIR} ${PROJECT_VERSION})
xblas_test(progress "" ${tests}/packaging/progress.sh ${PROJECT_SOURCE_DIR}/scripts/with-progress)
foreach(way installed fetched deb)
  xblas_test(outside_${way} packaging ${tests}/packaging/outside.sh ${CMAKE_COMMAND} ${PROJECT_BINARY_DIR} ${way})
endforeach()
xblas_test(unedited packaging ${tests}/packaging/unedited.sh ${CMAKE_COMMAND} ${PROJECT_BINARY_DIR})
if(TARGET xblas_cuda)
  xblas_test(toolkits packaging ${tests}/packaging/toolkits.sh ${CMAKE_COMMAND} ${PROJECT_SOURCE_DIR} ${CMAKE_CUDA_COMPILER})
endif()
