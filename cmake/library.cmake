# libxblas, and the stand-ins in the compat folder.
find_package(Threads REQUIRED)

file(GLOB plain_sources CONFIGURE_DEPENDS src/runtime/*.c src/api/*.c src/forward/*.c)
add_library(xblas_plain OBJECT ${plain_sources}
  src/forward/stubs.S src/forward/wheels.S src/entry/errors.c src/lapack/lapacke/support.c
  src/dispatch/choice.c src/dispatch/dispatch.c src/dispatch/model.c src/dispatch/profile.c
  src/dispatch/tally.c src/dispatch/timings.c src/backends/cuda/inventory.c
  src/backends/backend.c src/backends/cpu/tuning.c
  src/backends/offload/offloader.c src/backends/offload/mailbox.c src/backends/offload/device_memory.c)
target_link_libraries(xblas_plain PRIVATE xblas_options)
set(xblas_objects $<TARGET_OBJECTS:xblas_plain>)

file(GLOB typed_sources CONFIGURE_DEPENDS
  src/backends/reference/*.c src/backends/cpu/*.c src/backends/cpu/lapack/*.c
  src/backends/openblas/*.c src/backends/offload/*.c)
# The plain loops also serve strided vectors. The first option handles both parts of a complex number at once.
set_source_files_properties(src/backends/reference/level1.c PROPERTIES COMPILE_OPTIONS "-ftree-slp-vectorize;-funroll-loops")
list(FILTER typed_sources EXCLUDE REGEX "/(tuning|offloader|mailbox|device_memory|resident|plugin)\\.c$")
xblas_per_precision(xblas_objects xblas_backends
  SOURCES ${typed_sources} src/backends/fields.c src/dispatch/demand.c src/dispatch/residence.c src/lapack/lapacke/wrapper.c
  DEFINE WIDE_INTEGERS=0)
xblas_per_precision(xblas_objects xblas_resident SOURCES src/backends/offload/resident.c ONLY s)
xblas_per_precision(xblas_objects xblas_spectrum SOURCES src/backends/cpu/spectrum/*.c ONLY s d)

file(GLOB entry_sources CONFIGURE_DEPENDS src/blas[123]/*.c src/lapack/*.c src/lapack/lapacke/*.c)
list(FILTER entry_sources EXCLUDE REGEX "/(support|wrapper)\\.c$")
foreach(wide 0 1)
  xblas_per_precision(xblas_objects xblas_entries${wide} SOURCES ${entry_sources} DEFINE WIDE_INTEGERS=${wide})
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
  target_link_options(${name} PRIVATE LINKER:-z,nodelete LINKER:--as-needed)
  set_target_properties(${name} PROPERTIES OUTPUT_NAME xblas SOVERSION 1)
endfunction()

xblas_add_library(xblas src/backends/offload/plugin.c)
target_include_directories(xblas INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:include>)
add_library(xblas::xblas ALIAS xblas)

# Each stand-in is empty and depends on libxblas. All depend on our liblapack.so.3, so that it has that name before a
# host's liblapack.so.3 can be opened and take it.
foreach(name lapack blas cblas lapacke)
  add_library(xblas_compat_${name} SHARED src/forward/compat/stand_in.c)
  target_link_libraries(xblas_compat_${name} PRIVATE xblas)
  if(NOT name STREQUAL lapack)
    target_link_libraries(xblas_compat_${name} PRIVATE xblas_compat_lapack)
  endif()
  target_link_options(xblas_compat_${name} PRIVATE LINKER:--no-as-needed LINKER:-z,nodelete)
  set_target_properties(xblas_compat_${name} PROPERTIES
    OUTPUT_NAME ${name} SUFFIX .so.3 LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/xblas/compat
    BUILD_WITH_INSTALL_RPATH ON INSTALL_RPATH "$ORIGIN:$ORIGIN/../..")
  install(TARGETS xblas_compat_${name} LIBRARY DESTINATION lib/xblas/compat)
endforeach()
