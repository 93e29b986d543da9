# Living in someone else's process: threads, fork, exit, settings, scarce resources, and finding the GPU.
foreach(name edge_process edge_threads)
  edge_program(${name} ${name}.c xblas)
  edge_program(${name}_fake ${name}.c xblas_fake)
endforeach()

# What holds for every device. Flags, traps and the lack of threads at first are promised on the CPU only.
set(device_cases exit_during_a_call call_during_exit call_while_a_thread_ends signals_reach_only_the_program)
if(XBLAS_SANITIZE)
  set(allow_leaks LSAN_OPTIONS=detect_leaks=0) # a forked child sees the memory of the threads that it has lost as leaked
else()
  list(APPEND device_cases fork_during_a_call)
endif()

foreach(backend ${backends})
  edge_test(edge_process_${backend} "${${backend}_label}" ${backend} edge_process ENVIRONMENT ${allow_leaks})
endforeach()
xblas_test(fake_process "" edge_process_fake ENVIRONMENT XBLAS_BACKEND=cublas ${allow_leaks})
xblas_test(edge_threads "" edge_threads ENVIRONMENT XBLAS_NUM_THREADS=4)
xblas_test(fake_threads "" edge_threads_fake ${device_cases} ENVIRONMENT XBLAS_BACKEND=cublas)
foreach(backend cuda cublas clblast)
  edge_test(edge_threads_${backend} gpu ${backend} edge_threads ${device_cases})
endforeach()

# The rest replace the allocator, limit the address space, or load the library from outside.
if(XBLAS_SANITIZE)
  return()
endif()

edge_program(edge_unload edge_unload.c "")
xblas_test(edge_unload "" edge_unload $<TARGET_FILE:xblas>)
xblas_test(settings "" ${tests}/runtime/settings.sh $<TARGET_FILE:probe> ${lib_dir}/lapack/liblapack.so.3)

test_program(scarcity scarcity.c xblas)
foreach(when always sometimes)
  xblas_test(scarcity_${when} "" scarcity ${when})
endforeach()

test_program(openmp openmp.c xblas)
foreach(case bound confined early limited)
  xblas_test(openmp_gnu_${case} "" openmp libgomp.so.1 ${case})
  xblas_test(openmp_llvm_${case} "" openmp libomp.so.5 ${case})
endforeach()

add_executable(late_threads late_threads.c)
target_link_libraries(late_threads PRIVATE xblas)
xblas_test(address_space "" ${tests}/runtime/address_space.sh
  $<TARGET_FILE:xblas_cli> $<TARGET_FILE:probe> $<TARGET_FILE:late_threads>)
# Room enough to load the driver, which may then fail to reserve its address space.
xblas_test(tight_address_space_cuda gpu ${on_backend} cuda prlimit --as=4000000000 $<TARGET_FILE:inversion>)

add_executable(survey survey.c ${PROJECT_SOURCE_DIR}/src/runtime/gpu.c ${PROJECT_SOURCE_DIR}/src/runtime/files.c)
target_link_libraries(survey PRIVATE xblas_options)
xblas_test(machines "" ${tests}/runtime/machines.sh $<TARGET_FILE:survey> $<TARGET_FILE:probe_fake>)

set(topology_sources topology.c team.c files.c)
list(TRANSFORM topology_sources PREPEND ${PROJECT_SOURCE_DIR}/src/runtime/)
add_executable(topologies topologies.c ${tests}/support/check.c ${topology_sources})
target_link_libraries(topologies PRIVATE xblas_options xblas)
xblas_test(topologies "" topologies)
