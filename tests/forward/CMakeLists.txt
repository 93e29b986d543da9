# The exported names, and callers with other conventions. These load the library from outside, which a sanitizer forbids.
if(XBLAS_SANITIZE)
  return()
endif()

xblas_test(exports "" ${tests}/forward/exports.sh $<TARGET_FILE:xblas> ${tests}/data/exports.txt
  ${lib_dir}/blas/libblas.so.3 ${lib_dir}/lapack/liblapack.so.3 ${lib_dir}/liblapacke.so.3)
xblas_test(conventions "" ${tests}/forward/conventions.sh $<TARGET_FILE:xblas_cli> $<TARGET_FILE:xblas> $<TARGET_FILE:probe>)

add_library(other_blas SHARED own_geadd.c)
target_compile_definitions(other_blas PRIVATE AS_LIBRARY)
add_executable(own_geadd own_geadd.c)
target_link_libraries(own_geadd PRIVATE xblas other_blas)
target_link_options(own_geadd PRIVATE LINKER:--no-as-needed)
xblas_test(own_geadd "" own_geadd)

xblas_test(signatures "" ${tests}/forward/signatures.sh ${PROJECT_SOURCE_DIR}/src/forward/names.inc)
fake_test_program(resident_arguments)
xblas_test(resident_arguments "" resident_arguments_fake)
