# The GPU plug-ins. Each is built if its toolkit is found, and goes in the folder "xblas" beside the library.

# A toolkit that fails on a plug-in's code costs only that plug-in.
function(xblas_tolerate_failure plugin)
  set(tolerate sh ${PROJECT_SOURCE_DIR}/cmake/tolerate.sh ${plugin})
  if(NOT XBLAS_WERROR)
    foreach(language C CUDA)
      set_property(TARGET ${ARGN} PROPERTY ${language}_COMPILER_LAUNCHER ${tolerate} ${CMAKE_${language}_COMPILER_LAUNCHER})
    endforeach()
    list(JOIN tolerate "\" \"" words)
    set_property(TARGET ${ARGN} PROPERTY RULE_LAUNCH_LINK "\"${words}\"")
  endif()
endfunction()

# SOURCES are compiled once, and TYPED_SOURCES once for each precision.
function(xblas_add_plugin name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;TYPED_SOURCES;LINK")
  set(objects)
  xblas_per_precision(objects xblas_${name} SOURCES ${arg_TYPED_SOURCES} LINK ${arg_LINK})
  add_library(xblas_${name} SHARED ${arg_SOURCES} ${objects})
  target_link_libraries(xblas_${name} PRIVATE xblas_options ${arg_LINK} ${CMAKE_DL_LIBS})
  target_link_options(xblas_${name} PRIVATE LINKER:--as-needed $<$<NOT:$<BOOL:${XBLAS_SANITIZE}>>:LINKER:--no-undefined>)
  xblas_tolerate_failure(${name} xblas_${name} xblas_${name}_s xblas_${name}_d xblas_${name}_c xblas_${name}_z)
  set_target_properties(xblas_${name} PROPERTIES
    LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/xblas INSTALL_RPATH_USE_LINK_PATH ON)
  install(TARGETS xblas_${name} LIBRARY DESTINATION lib/xblas OPTIONAL)
  message(STATUS "xblas: building the ${name} plug-in")
endfunction()

find_package(CUDAToolkit 12.0 QUIET)
include(cmake/cuda.cmake)
xblas_prepare_cuda(why_no_cuda)
if(NOT why_no_cuda)
  enable_language(CUDA)
  file(GLOB kernel_sources CONFIGURE_DEPENDS kernels/cuda/*.cu)
  add_library(xblas_cuda_kernels STATIC ${kernel_sources})
  target_include_directories(xblas_cuda_kernels PRIVATE kernels src)
  target_compile_options(xblas_cuda_kernels PRIVATE --extended-lambda
    "$<$<BOOL:${XBLAS_WERROR}>:--Werror=all-warnings>")
  set_target_properties(xblas_cuda_kernels PROPERTIES CUDA_STANDARD 17 CUDA_VISIBILITY_PRESET hidden)
  xblas_tolerate_failure(cuda xblas_cuda_kernels)

  add_library(xblas_cuda_headers INTERFACE)
  target_include_directories(xblas_cuda_headers SYSTEM INTERFACE ${CUDAToolkit_INCLUDE_DIRS})
  set(folder src/backends/cuda)
  xblas_add_plugin(cuda
    SOURCES ${folder}/driver.c ${folder}/rates.c
    TYPED_SOURCES ${folder}/vectors.c ${folder}/matrices.c ${folder}/panels.c
    LINK xblas_cuda_headers)
  target_link_libraries(xblas_cuda PRIVATE xblas_cuda_kernels)
  message(STATUS "xblas: its kernels are for the architectures ${CMAKE_CUDA_ARCHITECTURES}")
else()
  message(STATUS "xblas: no cuda plug-in, ${why_no_cuda}")
endif()

if(TARGET xblas_cuda AND TARGET CUDA::cublas AND TARGET CUDA::cusolver)
  set(folder src/backends/cublas)
  xblas_add_plugin(cublas
    SOURCES ${folder}/plugin.c ${folder}/fixed_point.c
    TYPED_SOURCES ${folder}/blas.c ${folder}/lapack.c ${folder}/svd.c
    LINK CUDA::cublas CUDA::cusolver)
  # The cuda plug-in is always open by then, so is found by its name. Named as a file, it would stop make if it failed.
  target_link_options(xblas_cublas PRIVATE -L${PROJECT_BINARY_DIR}/xblas)
  target_link_libraries(xblas_cublas PRIVATE -lxblas_cuda)
  add_dependencies(xblas_cublas xblas_cuda)

  # For the wheel, the same code linked with neither library. src/device/loader/vendor.c finds those of CUDA 12 or 13.
  add_library(xblas_cublas_unlinked SHARED ${folder}/plugin.c ${folder}/fixed_point.c
    $<TARGET_OBJECTS:xblas_cublas_s> $<TARGET_OBJECTS:xblas_cublas_d>
    $<TARGET_OBJECTS:xblas_cublas_c> $<TARGET_OBJECTS:xblas_cublas_z>)
  target_link_libraries(xblas_cublas_unlinked PRIVATE xblas_options xblas_cuda_headers)
  target_link_options(xblas_cublas_unlinked PRIVATE LINKER:--as-needed -L${PROJECT_BINARY_DIR}/xblas)
  target_link_libraries(xblas_cublas_unlinked PRIVATE -lxblas_cuda)
  xblas_tolerate_failure(cublas xblas_cublas_unlinked)
  set_target_properties(xblas_cublas_unlinked PROPERTIES
    LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/xblas INSTALL_RPATH $ORIGIN)
  add_dependencies(xblas_cublas_unlinked xblas_cuda)
else()
  message(STATUS "xblas: no cublas plug-in, which needs the cuda plug-in, cuBLAS and cuSOLVER")
endif()

find_package(OpenCL QUIET)
find_path(CLBLAST_INCLUDE_DIR clblast_c.h)
find_library(CLBLAST_LIBRARY clblast)
if(OpenCL_FOUND AND CLBLAST_INCLUDE_DIR AND CLBLAST_LIBRARY)
  add_library(xblas_clblast_library INTERFACE)
  target_include_directories(xblas_clblast_library SYSTEM INTERFACE ${CLBLAST_INCLUDE_DIR})
  target_link_libraries(xblas_clblast_library INTERFACE ${CLBLAST_LIBRARY} OpenCL::OpenCL)
  xblas_add_plugin(clblast
    SOURCES src/backends/clblast/plugin.c src/backends/clblast/devices.c
    TYPED_SOURCES src/backends/clblast/blas.c src/backends/clblast/kernels.c
    LINK xblas_clblast_library)
else()
  message(STATUS "xblas: no clblast plug-in, which needs OpenCL and CLBlast")
endif()
