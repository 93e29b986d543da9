# The cost model, waking and the profile. A cache folder that is a file remembers nothing from run to run.
fake_test_program(waking)
target_link_libraries(waking_fake PRIVATE Threads::Threads)
set(machine ${CMAKE_CURRENT_BINARY_DIR}/machine)
file(WRITE ${machine}/dev/nvidiactl "")
xblas_test(waking "" waking_fake ENVIRONMENT FAKE_MACHINE=${machine} XDG_CACHE_HOME=${machine}/dev/nvidiactl)

# The rest load the library from outside or depend on its speed, so get no sanitizer.
if(XBLAS_SANITIZE)
  return()
endif()

xblas_test(dispatch "" ${tests}/dispatch/dispatch.sh $<TARGET_FILE:probe_fake> ${tests}/data/tuning-1.txt)

add_executable(tiny_calls tiny_calls.c)
target_compile_definitions(tiny_calls PRIVATE _GNU_SOURCE)
target_link_libraries(tiny_calls PRIVATE xblas Threads::Threads)
xblas_test(profile "" ${tests}/dispatch/profile.sh $<TARGET_FILE:xblas_cli> $<TARGET_FILE:tiny_calls>)
