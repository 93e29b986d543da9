cmake_minimum_required(VERSION 3.18)
project(xblas VERSION 1.1.0 DESCRIPTION "A drop-in BLAS and LAPACK for CPUs and GPUs" LANGUAGES C ASM)

if(NOT CMAKE_BUILD_TYPE AND PROJECT_SOURCE_DIR STREQUAL CMAKE_SOURCE_DIR)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()

option(XBLAS_TESTS "Build the tests" OFF)
option(XBLAS_PLUGINS "Build each GPU plug-in whose toolkit is found" ON)
set(XBLAS_CUDA_CARDS all CACHE STRING
  "The cards to build CUDA kernels for: all; present, or no CUDA plug-ins without one; or present-or-one")
option(XBLAS_WERROR "Treat compiler warnings in the library, and a plug-in that fails to build, as errors" OFF)
set(XBLAS_SANITIZE "" CACHE STRING "A value for -fsanitize, such as address,undefined")
set(XBLAS_WHEEL_FROM "" CACHE PATH "A finished build folder, whose files go in the Python wheel in place of new ones")

if(XBLAS_WHEEL_FROM)
  install(SCRIPT ${XBLAS_WHEEL_FROM}/cmake_install.cmake COMPONENT wheel)
  return()
endif()

include(cmake/compile.cmake)
include(cmake/library.cmake)
if(XBLAS_PLUGINS)
  include(cmake/plugins.cmake)
endif()
include(cmake/command.cmake)
include(cmake/package.cmake)
include(cmake/wheel.cmake)

if(XBLAS_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
