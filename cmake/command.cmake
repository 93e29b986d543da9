# The xblas command. It calls the library as any program does.
find_package(ZLIB QUIET)
if(ZLIB_FOUND)
  message(STATUS "xblas: the command reads gzipped files")
else()
  message(STATUS "xblas: the command cannot read gzipped files, which needs zlib")
endif()

file(GLOB file_sources CONFIGURE_DEPENDS src/cli/files/*.c)
add_library(xblas_files STATIC ${file_sources} src/report/dense/matrix.c src/runtime/files.c src/runtime/replace.c)
target_compile_definitions(xblas_files PRIVATE HAS_ZLIB=$<BOOL:${ZLIB_FOUND}>)
target_link_libraries(xblas_files PRIVATE xblas_options $<$<BOOL:${ZLIB_FOUND}>:ZLIB::ZLIB>)
target_include_directories(xblas_files INTERFACE ${PROJECT_SOURCE_DIR}/src)

# It writes the tuning file and prints profiles, so shares these with the library.
set(shared_sources src/dispatch/tally.c src/dispatch/timings.c
  src/runtime/cache.c src/runtime/gpu.c src/runtime/message.c src/runtime/processor.c src/runtime/ranks.c src/runtime/settings.c)

# What `xblas compare` preloads.
add_library(xblas_watch MODULE src/forward/watch/watch.c src/forward/routines.c src/forward/stubs.S src/dispatch/tally.c
  src/runtime/convention.c src/runtime/imports.c src/runtime/library.c src/runtime/message.c src/runtime/settings.c)
target_compile_definitions(xblas_watch PRIVATE IN_WATCH)
target_link_libraries(xblas_watch PRIVATE xblas_options ${CMAKE_DL_LIBS})
set_target_properties(xblas_watch PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/xblas)
install(TARGETS xblas_watch LIBRARY DESTINATION lib/xblas)

set(command_objects)
xblas_per_precision(command_objects xblas_command SOURCES src/report/runner.c src/report/dense/solvers.c)
file(GLOB command_sources CONFIGURE_DEPENDS src/cli/*.c src/report/output/*.c)
add_executable(xblas_cli ${command_sources} ${shared_sources} ${command_objects}
  src/report/contender.c src/report/errors.c src/report/load.c src/report/progress.c src/report/study.c
  src/report/trial.c src/report/dense/algebra.c)
target_link_libraries(xblas_cli PRIVATE xblas xblas_files xblas_options Threads::Threads ${CMAKE_DL_LIBS})
add_dependencies(xblas_cli xblas_watch)
set_target_properties(xblas_cli PROPERTIES
  OUTPUT_NAME xblas RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin INSTALL_RPATH "$ORIGIN/../lib")
install(TARGETS xblas_cli RUNTIME DESTINATION bin)
