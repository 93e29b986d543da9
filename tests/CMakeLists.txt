# What the tests share. Each folder lists its own tests, and all programs are built in one place.
# Tests without a label make up the quick tier. "opencl", "clients" and "packaging" are for CI, "gpu" needs
# one, and "sanitizer" NVIDIA's tools too.
set(lib_dir /usr/lib/${CMAKE_LIBRARY_ARCHITECTURE})
set(XBLAS_ORACLE_PATH "${lib_dir}/blas:${lib_dir}/lapack:${lib_dir}" CACHE STRING
  "Folders with netlib's BLAS, LAPACK, LAPACKE and TMG libraries")
set(CMAKE_BUILD_RPATH_USE_ORIGIN ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
set(tests ${CMAKE_CURRENT_SOURCE_DIR})
set(compat ${PROJECT_BINARY_DIR}/xblas/compat)
include_directories(${tests} ${PROJECT_SOURCE_DIR}/include)

# It is loaded outside the sanitizers' namespace, so must not need their run-time library.
add_library(oracle_handlers MODULE support/handlers.c)
set_target_properties(oracle_handlers PROPERTIES COMPILE_OPTIONS "" LINK_OPTIONS "")

file(GLOB support_sources CONFIGURE_DEPENDS support/*.c lapack/tables/*.c)
add_library(test_support OBJECT ${support_sources})
target_compile_definitions(test_support PUBLIC _GNU_SOURCE PRIVATE DEFAULT_ORACLE_PATH="${XBLAS_ORACLE_PATH}")
target_include_directories(test_support PUBLIC ${PROJECT_SOURCE_DIR}/include)
target_link_libraries(test_support PUBLIC m ${CMAKE_DL_LIBS})

set(fake_objects)
xblas_per_precision(fake_objects fake_routines SOURCES fake_device/routines.c fake_device/panels.c fake_device/emulation.c)
xblas_add_library(xblas_fake "fake_device/device.c;fake_device/queues.c;${fake_objects}")
set_target_properties(xblas_fake PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/fake)

add_library(fake_driver MODULE fake_device/driver.c)
set_target_properties(fake_driver PROPERTIES
  OUTPUT_NAME cuda SUFFIX .so.1 LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/driver)

add_executable(probe support/mocks/probe.c)
target_link_libraries(probe PRIVATE xblas)
add_executable(probe_fake support/mocks/probe.c)
target_link_libraries(probe_fake PRIVATE xblas_fake)

# A program that uses the checks, the tables and the oracle in support/.
function(test_program name source library)
  add_executable(${name} ${source})
  target_link_libraries(${name} PRIVATE test_support ${library})
  add_dependencies(${name} oracle_handlers)
  set_target_properties(${name} PROPERTIES ENABLE_EXPORTS ON)
endfunction()

# Makes NAME_fake, which is NAME.c linked to the library with the fake device.
function(fake_test_program name)
  test_program(${name}_fake ${name}.c xblas_fake)
  target_compile_definitions(${name}_fake PRIVATE ON_FAKE_DEVICE)
endfunction()

# A program of edge cases, which uses support/edge/ and only standard symbols.
function(edge_program name source library)
  add_executable(${name} ${source})
  target_compile_definitions(${name} PRIVATE _GNU_SOURCE)
  target_link_libraries(${name} PRIVATE ${library} m Threads::Threads ${CMAKE_DL_LIBS})
  set_target_properties(${name} PROPERTIES C_VISIBILITY_PRESET default ENABLE_EXPORTS ON)
endfunction()

# xblas_test(NAME LABELS COMMAND... [ENVIRONMENT VARIABLE=VALUE...]). Sanitizer builds run only tests without a label.
function(xblas_test name labels)
  cmake_parse_arguments(PARSE_ARGV 2 arg "" "" ENVIRONMENT)
  if(NOT (XBLAS_SANITIZE AND labels))
    add_test(NAME ${name} COMMAND ${arg_UNPARSED_ARGUMENTS} WORKING_DIRECTORY ${CMAKE_RUNTIME_OUTPUT_DIRECTORY})
    set_tests_properties(${name} PROPERTIES
      LABELS "${labels}" ENVIRONMENT "${arg_ENVIRONMENT}" SKIP_RETURN_CODE 77 TIMEOUT 1500)
  endif()
endfunction()

# The edge cases know nothing of xblas, so a back end is forced through the environment, if it can start.
set(on_backend ${tests}/support/on_backend.sh $<TARGET_FILE:probe>)
function(edge_test name labels backend program)
  xblas_test(${name} "${labels}" ${on_backend} ${backend} $<TARGET_FILE:${program}> ${ARGN})
endfunction()

# The back ends that most tests run on, and the label that each needs.
set(backends auto reference cpu cuda cublas clblast)
set(cuda_label gpu)
set(cublas_label gpu)
set(clblast_label opencl)

# Their build folders are set apart, since a program may have a folder's name.
foreach(folder routines blas lapack entry forward api dispatch device runtime cli report examples packaging clients python)
  add_subdirectory(${folder} folders/${folder})
endforeach()
if(NOT XBLAS_SANITIZE)
  add_subdirectory(${PROJECT_SOURCE_DIR}/bench folders/bench)
endif()
