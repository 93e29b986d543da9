# libxblas, and the stand-ins in the compat folder.
find_package(Threads REQUIRED)

# Says how files are compiled. Their paths may be patterns, and start at the folder of the calling file.
#   ONCE                 knows no `scalar`
#   PER_PRECISION        for s, d, c and z
#   PER_REAL_PRECISION   for s and d
#   NAMES                for each precision, with 32-bit and again with 64-bit integers
set(compile_modes ONCE PER_PRECISION PER_REAL_PRECISION NAMES)
macro(xblas_sources)
  cmake_parse_arguments(listed "" "" "${compile_modes}" ${ARGN})
  foreach(mode ${compile_modes})
    list(TRANSFORM listed_${mode} PREPEND ${CMAKE_CURRENT_LIST_DIR}/)
    list(APPEND sources_${mode} ${listed_${mode}})
  endforeach()
endmacro()

file(GLOB families CONFIGURE_DEPENDS src/lapack/*/sources.cmake)
foreach(listing ${PROJECT_SOURCE_DIR}/src/sources.cmake ${families})
  include(${listing})
endforeach()

file(GLOB plain_sources CONFIGURE_DEPENDS ${sources_ONCE})
add_library(xblas_plain OBJECT ${plain_sources})
target_link_libraries(xblas_plain PRIVATE xblas_options)
set(xblas_objects $<TARGET_OBJECTS:xblas_plain>)

# The plain loops also serve the shortest vectors. This handles both parts of a complex number at once.
set_source_files_properties(src/backends/reference/level1.c PROPERTIES COMPILE_OPTIONS -ftree-slp-vectorize)
xblas_per_precision(xblas_objects xblas_typed SOURCES ${sources_PER_PRECISION} DEFINE WIDE_INTEGERS=0)
xblas_per_precision(xblas_objects xblas_real SOURCES ${sources_PER_REAL_PRECISION} ONLY s d)
foreach(wide 0 1)
  xblas_per_precision(xblas_objects xblas_names${wide} SOURCES ${sources_NAMES} DEFINE WIDE_INTEGERS=${wide})
  add_library(xblas_letters${wide} OBJECT src/entry/letters.c)
  target_link_libraries(xblas_letters${wide} PRIVATE xblas_options)
  target_compile_definitions(xblas_letters${wide} PRIVATE WIDE_INTEGERS=${wide})
  list(APPEND xblas_objects $<TARGET_OBJECTS:xblas_letters${wide}>)
endforeach()

if(CMAKE_SYSTEM_PROCESSOR MATCHES "^(x86_64|AMD64)$")
  set(instruction_sets generic avx2 avx512)
elseif(CMAKE_SYSTEM_PROCESSOR MATCHES "^(aarch64|arm64)$")
  set(instruction_sets generic neon)
else()
  message(FATAL_ERROR "xblas runs on x86-64 and AArch64, not on ${CMAKE_SYSTEM_PROCESSOR}")
endif()
set(avx2_options -mavx2 -mfma -mprfchw)
set(avx512_options ${avx2_options} -mavx512f -mavx512dq -mavx512vl)
foreach(isa ${instruction_sets})
  xblas_per_precision(xblas_objects xblas_${isa}
    SOURCES kernels/cpu/*.c DEFINE ISA=${isa} ISA_IS_${isa} OPTIONS ${${isa}_options})
  xblas_per_precision(xblas_objects xblas_spectrum_${isa}
    SOURCES kernels/cpu/spectrum/*.c DEFINE ISA=${isa} ISA_IS_${isa} OPTIONS ${${isa}_options} ONLY d)
endforeach()

# The library stays mapped after dlclose, because its threads may still be running in it.
function(xblas_add_library name plugin_loader)
  add_library(${name} SHARED ${xblas_objects} ${plugin_loader})
  target_link_libraries(${name} PRIVATE xblas_options Threads::Threads ${CMAKE_DL_LIBS})
  target_link_options(${name} PRIVATE LINKER:-z,nodelete LINKER:--as-needed LINKER:-z,start-stop-visibility=hidden)
  set_target_properties(${name} PROPERTIES OUTPUT_NAME xblas SOVERSION 1)
endfunction()

xblas_add_library(xblas src/device/loader/plugin.c)
target_include_directories(xblas INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:include>)
add_library(xblas::xblas ALIAS xblas)

add_library(xblas_notice MODULE src/forward/notice/notice.c)
target_link_libraries(xblas_notice PRIVATE xblas_options)
set_target_properties(xblas_notice PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/xblas)
add_dependencies(xblas xblas_notice)
install(TARGETS xblas_notice LIBRARY DESTINATION lib/xblas)

include(${CMAKE_CURRENT_LIST_DIR}/compat.cmake)
