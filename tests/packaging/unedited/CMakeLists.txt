# A project that knows nothing of xblas, and asks for BLAS and LAPACK in the usual ways.
cmake_minimum_required(VERSION 3.18)
project(unedited C)

find_package(BLAS REQUIRED)
find_package(LAPACK REQUIRED)
add_executable(by_find_package solve.c)
target_link_libraries(by_find_package PRIVATE LAPACK::LAPACK BLAS::BLAS)

find_package(PkgConfig REQUIRED)
pkg_check_modules(listed REQUIRED IMPORTED_TARGET lapack blas)
add_executable(by_pkg_config solve.c)
target_link_libraries(by_pkg_config PRIVATE PkgConfig::listed)
