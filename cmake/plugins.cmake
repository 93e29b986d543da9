# The GPU plug-ins. Each is built if its toolkit is found, and goes in the folder "xblas" beside the library.

# SOURCES are compiled once, and TYPED_SOURCES once for each precision.
function(xblas_add_plugin name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;TYPED_SOURCES;LINK")
  set(objects)
  xblas_per_precision(objects xblas_${name} SOURCES ${arg_TYPED_SOURCES} LINK ${arg_LINK})
  add_library(xblas_${name} MODULE ${arg_SOURCES} ${objects})
  target_link_libraries(xblas_${name} PRIVATE xblas_options ${arg_LINK} ${CMAKE_DL_LIBS})
  target_link_options(xblas_${name} PRIVATE LINKER:--as-needed)
  set_target_properties(xblas_${name} PROPERTIES
    LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/xblas INSTALL_RPATH_USE_LINK_PATH ON)
  install(TARGETS xblas_${name} LIBRARY DESTINATION lib/xblas)
  message(STATUS "xblas: building the ${name} plug-in")
endfunction()

find_package(CUDAToolkit 12.0 QUIET)
if(TARGET CUDA::cublas AND TARGET CUDA::cusolver AND CUDAToolkit_NVCC_EXECUTABLE)
  if(NOT CMAKE_CUDA_COMPILER)
    set(CMAKE_CUDA_COMPILER ${CUDAToolkit_NVCC_EXECUTABLE})
  endif()
  if(NOT CMAKE_CUDA_ARCHITECTURES)
    set(CMAKE_CUDA_ARCHITECTURES 75-real 80-real 90) # the last also as PTX, which newer cards compile
  endif()
  enable_language(CUDA)
  add_library(xblas_cuda_kernels STATIC kernels/cuda/lu.cu)
  target_include_directories(xblas_cuda_kernels PRIVATE kernels)
  set_target_properties(xblas_cuda_kernels PROPERTIES CUDA_STANDARD 17 CUDA_VISIBILITY_PRESET hidden
    COMPILE_OPTIONS "$<$<BOOL:${XBLAS_WERROR}>:--Werror=all-warnings>")

  xblas_add_plugin(cublas
    SOURCES src/backends/cublas/plugin.c src/backends/cuda/driver.c
    TYPED_SOURCES src/backends/cublas/blas.c src/backends/cublas/lu.c src/backends/cublas/lapack.c
      src/backends/cublas/svd.c
    LINK CUDA::cublas CUDA::cusolver)
  target_link_libraries(xblas_cublas PRIVATE xblas_cuda_kernels)
else()
  message(STATUS "xblas: no cublas plug-in, which needs CUDA 12 or later with cuBLAS and cuSOLVER")
endif()

find_package(OpenCL QUIET)
find_path(CLBLAST_INCLUDE_DIR clblast_c.h)
find_library(CLBLAST_LIBRARY clblast)
if(OpenCL_FOUND AND CLBLAST_INCLUDE_DIR AND CLBLAST_LIBRARY)
  add_library(xblas_clblast_library INTERFACE)
  target_include_directories(xblas_clblast_library SYSTEM INTERFACE ${CLBLAST_INCLUDE_DIR})
  target_link_libraries(xblas_clblast_library INTERFACE ${CLBLAST_LIBRARY} OpenCL::OpenCL)
  xblas_add_plugin(clblast
    SOURCES src/backends/clblast/plugin.c
    TYPED_SOURCES src/backends/clblast/blas.c src/backends/clblast/kernels.c
    LINK xblas_clblast_library)
else()
  message(STATUS "xblas: no clblast plug-in, which needs OpenCL and CLBlast")
endif()
