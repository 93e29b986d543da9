# Offloading and resident data, on the fake device and on real ones, and how the plug-ins share a machine.
foreach(name resident resident_accuracy large_offload driver_steps resident_drivers emulation)
  test_program(${name} ${name}.c xblas)
endforeach()
foreach(name resident resident_accuracy offload driver_steps resident_drivers emulation)
  fake_test_program(${name})
endforeach()
test_program(by_columns by_columns.c xblas)
fake_test_program(by_columns)

foreach(backend cublas clblast)
  xblas_test(fake_tiling_${backend} "" offload_fake ${backend})
endforeach()
xblas_test(fake_failures "" offload_fake failures)
xblas_test(fake_resident "" resident_fake cuda)
xblas_test(fake_resident_accuracy "" resident_accuracy_fake cublas asynchronous)
xblas_test(fake_driver_steps "" driver_steps_fake cublas ENVIRONMENT XBLAS_TEST_EFFORT=0.5 XBLAS_TEST_PRECISIONS=dc)
xblas_test(fake_by_columns "" by_columns_fake cuda)
xblas_test(fake_resident_drivers "" resident_drivers_fake cublas ENVIRONMENT XBLAS_TEST_PRECISIONS=dc)
xblas_test(fake_emulation "" emulation_fake
  ENVIRONMENT FAKE_EMULATION=sound XBLAS_TEST_ONLY=zgemm XBLAS_TEST_EFFORT=0.1)
xblas_test(resident_cpu "" resident cpu)

foreach(backend cuda cublas)
  xblas_test(by_columns_${backend} gpu by_columns ${backend})
  xblas_test(large_offload_${backend} gpu large_offload ${backend})
  xblas_test(resident_${backend} gpu resident ${backend})
  foreach(precision s d c z)
    xblas_test(driver_steps_${backend}_${precision} gpu driver_steps ${backend} ENVIRONMENT XBLAS_TEST_PRECISIONS=${precision})
  endforeach()
endforeach()
foreach(backend auto cublas)
  xblas_test(resident_drivers_${backend} gpu resident_drivers ${backend})
endforeach()
xblas_test(emulation gpu emulation ENVIRONMENT XBLAS_TEST_PRECISIONS=dz)
xblas_test(resident_accuracy_cuda gpu resident_accuracy cuda)
xblas_test(resident_accuracy_cublas gpu resident_accuracy cublas asynchronous)
foreach(tool memcheck racecheck)
  xblas_test(${tool}_cuda "gpu;sanitizer" ${on_backend} cuda
    compute-sanitizer --tool ${tool} --error-exitcode 1 $<TARGET_FILE:resident_accuracy> cuda
    ENVIRONMENT XBLAS_TEST_EFFORT=0.03)
endforeach()
xblas_test(check_gpu "" ${tests}/device/check_gpu.sh ${PROJECT_SOURCE_DIR}/scripts/check-gpu)

if(TARGET CUDA::cudart)
  test_program(cuda_neighbour cuda_neighbour.c "xblas;CUDA::cudart")
  xblas_test(cuda_neighbour gpu cuda_neighbour)
endif()

if(TARGET xblas_cuda)
  add_library(newest_fake_driver SHARED ${tests}/fake_device/driver.c)
  target_compile_definitions(newest_fake_driver PRIVATE DRIVER_VERSION=99000)
  set_target_properties(newest_fake_driver PROPERTIES
    OUTPUT_NAME cuda SUFFIX .so.1 LIBRARY_OUTPUT_DIRECTORY ${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/newest_driver)
  test_program(cuda_contexts "cuda_contexts.c;${PROJECT_SOURCE_DIR}/src/backends/cuda/driver.c"
    "xblas;xblas_options;xblas_cuda_headers;newest_fake_driver")
  xblas_test(cuda_contexts "" cuda_contexts ENVIRONMENT LD_LIBRARY_PATH=) # which may lead to the real driver
endif()

if(TARGET xblas_clblast)
  test_program(opencl_choice "opencl_choice.c;${PROJECT_SOURCE_DIR}/src/backends/clblast/devices.c" "xblas;xblas_options")
  target_include_directories(opencl_choice SYSTEM PRIVATE ${OpenCL_INCLUDE_DIRS})
  xblas_test(opencl_choice "" opencl_choice)
endif()
