# Compiler options, and how one source file becomes an object for each precision.
include(CheckCCompilerFlag)

set(CMAKE_C_STANDARD 11)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

# A project that includes this one may have chosen no build type, and nobody wants a BLAS without optimization.
add_compile_options("$<$<AND:$<CONFIG:>,$<COMPILE_LANGUAGE:C>>:-O3>")

if(XBLAS_SANITIZE)
  add_compile_options("$<$<COMPILE_LANGUAGE:C>:-fsanitize=${XBLAS_SANITIZE};-fno-sanitize-recover=all;-g1>")
  add_link_options(-fsanitize=${XBLAS_SANITIZE})
endif()

add_library(xblas_options INTERFACE)
target_include_directories(xblas_options INTERFACE
  ${PROJECT_SOURCE_DIR}/include ${PROJECT_SOURCE_DIR}/src ${PROJECT_SOURCE_DIR}/kernels)
target_compile_definitions(xblas_options INTERFACE _GNU_SOURCE XBLAS_VERSION="${PROJECT_VERSION}")
target_link_libraries(xblas_options INTERFACE m)

# Kernels fuse multiplications and additions where they say so and nowhere else, which keeps results reproducible.
# Code must not be evaluated ahead of the branch that guards it, or it might raise a floating-point exception.
# Merging loads from a call record that was just written would defeat store forwarding.
target_compile_options(xblas_options INTERFACE
  "$<$<COMPILE_LANGUAGE:C>:-Wall;-Wextra;-ffp-contract=off;-ftrapping-math;-fno-math-errno;-fno-tree-slp-vectorize>"
  "$<$<AND:$<COMPILE_LANGUAGE:C>,$<BOOL:${XBLAS_WERROR}>>:-Werror>")
# Unrolling is a hint, and Clang warns wherever it does not take it.
target_compile_options(xblas_options INTERFACE $<$<COMPILE_LANG_AND_ID:C,Clang>:-Wno-pass-failed>)

function(xblas_option_if_known flag)
  string(MAKE_C_IDENTIFIER "XBLAS_HAS${flag}" is_known)
  check_c_compiler_flag(${flag} ${is_known})
  if(${is_known})
    target_compile_options(xblas_options INTERFACE "$<$<COMPILE_LANGUAGE:C>:${flag}>")
  endif()
endfunction()

# Complex arithmetic as Fortran has it: inline, with scaled division, and no second try at a NaN result.
xblas_option_if_known(-fcx-fortran-rules)
# GCC would clear a record with `rep stos`, which takes longer to start than a tiny call takes to run.
xblas_option_if_known(-mstringop-strategy=libcall)
# Where branches read a record as different types, GCC 12 hoists their loads under one of those types, and this
# analysis then drops the caller's store as dead.
xblas_option_if_known(-fno-ipa-modref)
# GCC notes at each inline function that takes a struct of complex floats how version 4.3 would have passed it.
xblas_option_if_known(-Wno-psabi)

# Makes the object libraries NAME_s, NAME_d, NAME_c and NAME_z, or ONLY some, and appends their objects to LIST.
function(xblas_per_precision list name)
  cmake_parse_arguments(PARSE_ARGV 2 arg "" "" "SOURCES;DEFINE;OPTIONS;LINK;ONLY")
  if(NOT arg_ONLY)
    set(arg_ONLY s d c z)
  endif()
  file(GLOB sources CONFIGURE_DEPENDS ${arg_SOURCES})
  foreach(prefix ${arg_ONLY})
    string(TOUPPER ${prefix} capital)
    add_library(${name}_${prefix} OBJECT ${sources})
    target_link_libraries(${name}_${prefix} PRIVATE xblas_options ${arg_LINK})
    target_compile_options(${name}_${prefix} PRIVATE ${arg_OPTIONS})
    target_compile_definitions(${name}_${prefix} PRIVATE ${arg_DEFINE} PREFIX=${prefix} CAPITAL_PREFIX=${capital}
      "IS_SINGLE=$<IN_LIST:${prefix},s$<SEMICOLON>c>" "IS_COMPLEX=$<IN_LIST:${prefix},c$<SEMICOLON>z>")
    list(APPEND ${list} $<TARGET_OBJECTS:${name}_${prefix}>)
  endforeach()
  set(${list} ${${list}} PARENT_SCOPE)
endfunction()
