# The GPU plug-ins. Each is built if its toolkit is found, and goes in the folder "xblas" beside the library.

# SOURCES are compiled once, and TYPED_SOURCES once for each precision.
function(xblas_add_plugin name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;TYPED_SOURCES;LINK")
  set(objects)
  xblas_per_precision(objects xblas_${name} SOURCES ${arg_TYPED_SOURCES} LINK ${arg_LINK})
  add_library(xblas_${name} SHARED ${arg_SOURCES} ${objects})
  target_link_libraries(xblas_${name} PRIVATE xblas_options ${arg_LINK} ${CMAKE_DL_LIBS})
  target_link_options(xblas_${name} PRIVATE LINKER:--as-needed)
  set_target_properties(xblas_${name} PROPERTIES
    LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/xblas INSTALL_RPATH_USE_LINK_PATH ON)
  install(TARGETS xblas_${name} LIBRARY DESTINATION lib/xblas)
  message(STATUS "xblas: building the ${name} plug-in")
endfunction()

find_package(CUDAToolkit 12.0 QUIET)
if(CUDAToolkit_NVCC_EXECUTABLE AND TARGET CUDA::cudart_static)
  if(NOT CMAKE_CUDA_COMPILER)
    set(CMAKE_CUDA_COMPILER ${CUDAToolkit_NVCC_EXECUTABLE})
  endif()
  if(NOT CMAKE_CUDA_ARCHITECTURES)
    set(CMAKE_CUDA_ARCHITECTURES 75-real 80-real 90) # the last also as PTX, which newer cards compile
  endif()
  enable_language(CUDA)
  file(GLOB kernel_sources CONFIGURE_DEPENDS kernels/cuda/*.cu)
  add_library(xblas_cuda_kernels STATIC ${kernel_sources})
  target_include_directories(xblas_cuda_kernels PRIVATE kernels src)
  target_compile_options(xblas_cuda_kernels PRIVATE --extended-lambda
    "$<$<BOOL:${XBLAS_WERROR}>:--Werror=all-warnings>")
  set_target_properties(xblas_cuda_kernels PROPERTIES CUDA_STANDARD 17 CUDA_VISIBILITY_PRESET hidden)

  add_library(xblas_cuda_headers INTERFACE)
  target_include_directories(xblas_cuda_headers SYSTEM INTERFACE ${CUDAToolkit_INCLUDE_DIRS})
  set(folder src/backends/cuda)
  xblas_add_plugin(cuda
    SOURCES ${folder}/plugin.c ${folder}/driver.c
    TYPED_SOURCES ${folder}/vectors.c ${folder}/matrices.c ${folder}/lu.c ${folder}/cholesky.c
    LINK xblas_cuda_headers)
  target_link_libraries(xblas_cuda PRIVATE xblas_cuda_kernels)
else()
  message(STATUS "xblas: no cuda plug-in, which needs the CUDA toolkit, 12 or later")
endif()

if(TARGET xblas_cuda AND TARGET CUDA::cublas AND TARGET CUDA::cusolver)
  set(folder src/backends/cublas)
  xblas_add_plugin(cublas
    SOURCES ${folder}/plugin.c
    TYPED_SOURCES ${folder}/blas.c ${folder}/lapack.c ${folder}/svd.c
    LINK CUDA::cublas CUDA::cusolver)
  target_link_libraries(xblas_cublas PRIVATE xblas_cuda) # which is always open by then, so is found by its name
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
    SOURCES src/backends/clblast/plugin.c
    TYPED_SOURCES src/backends/clblast/blas.c src/backends/clblast/kernels.c
    LINK xblas_clblast_library)
else()
  message(STATUS "xblas: no clblast plug-in, which needs OpenCL and CLBlast")
endif()
