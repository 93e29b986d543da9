# The compat folder, in which programs and other projects' builds find xblas under the usual libraries' names.
include(CheckCSourceCompiles)
set(compat_folder ${PROJECT_BINARY_DIR}/xblas/compat)

# An older loader may crash when a program opens a filter.
check_c_source_compiles("#include <features.h>
  int main(void) { _Static_assert(__GLIBC_PREREQ(2, 32), \"\"); }" XBLAS_HAS_FILTERS)

set(listed_names ${PROJECT_BINARY_DIR}/package/listed_names.inc)
add_custom_command(OUTPUT ${listed_names} DEPENDS xblas ${CMAKE_CURRENT_LIST_DIR}/list_names.cmake VERBATIM
  COMMAND ${CMAKE_COMMAND} -DNM=${CMAKE_NM} -DLIBRARY=$<TARGET_FILE:xblas> -DOUTPUT=${listed_names}
    -P ${CMAKE_CURRENT_LIST_DIR}/list_names.cmake)
add_library(xblas_stand_in OBJECT src/forward/compat/stand_in.S)
set_source_files_properties(src/forward/compat/stand_in.S PROPERTIES OBJECT_DEPENDS ${listed_names})
add_dependencies(xblas_stand_in xblas)
target_include_directories(xblas_stand_in PRIVATE ${PROJECT_BINARY_DIR}/package)
target_compile_definitions(xblas_stand_in PRIVATE IS_FILTER=$<BOOL:${XBLAS_HAS_FILTERS}>)

# Each stand-in depends on libxblas. All depend on our liblapack.so.3, so that it has that name before a host's
# liblapack.so.3 can be opened and take it.
foreach(name lapack blas cblas lapacke)
  add_library(xblas_compat_${name} SHARED $<TARGET_OBJECTS:xblas_stand_in>)
  target_link_libraries(xblas_compat_${name} PRIVATE xblas)
  if(NOT name STREQUAL lapack)
    target_link_libraries(xblas_compat_${name} PRIVATE xblas_compat_lapack)
  endif()
  target_link_options(xblas_compat_${name} PRIVATE LINKER:--no-as-needed LINKER:-z,nodelete
    $<$<BOOL:${XBLAS_HAS_FILTERS}>:LINKER:--filter=$<TARGET_SONAME_FILE_NAME:xblas>>)
  set_target_properties(xblas_compat_${name} PROPERTIES
    OUTPUT_NAME ${name} SUFFIX .so.3 LIBRARY_OUTPUT_DIRECTORY ${compat_folder} LINKER_LANGUAGE C
    BUILD_WITH_INSTALL_RPATH ON INSTALL_RPATH "$ORIGIN/../..:$ORIGIN")
  install(TARGETS xblas_compat_${name} LIBRARY DESTINATION lib/xblas/compat)
endforeach()

# These lead to libxblas itself, so that what is linked with them cannot fall back on the system's BLAS unnoticed.
# CMake looks for OpenBLAS before a plain BLAS, and has a program search the folder in which it found its library.
set(usual_names blas cblas lapack lapacke openblas)
list(TRANSFORM usual_names REPLACE ".+" "lib\\0.so" OUTPUT_VARIABLE links)
file(MAKE_DIRECTORY ${compat_folder})
foreach(link ${links} libxblas.so.1)
  file(CREATE_LINK ../../libxblas.so.1 ${compat_folder}/${link} SYMBOLIC)
  install(FILES ${compat_folder}/${link} DESTINATION lib/xblas/compat)
endforeach()

# CMake's pkg_check_modules looks in lib/pkgconfig under each prefix.
foreach(name ${usual_names})
  configure_file(cmake/package/compat.pc.in ${PROJECT_BINARY_DIR}/package/${name}.pc @ONLY)
  install(FILES ${PROJECT_BINARY_DIR}/package/${name}.pc DESTINATION lib/xblas/compat/lib/pkgconfig)
endforeach()
