# The Python package, as a wheel of this build. scripts/install-clients makes the Python installations.
if(XBLAS_SANITIZE)
  return()
endif()

set(here ${CMAKE_CURRENT_SOURCE_DIR})
set(pythons ${PROJECT_BINARY_DIR}/python)
set(site ${CMAKE_CURRENT_BINARY_DIR}/site)

xblas_test(package_wheel clients ${here}/wheel.sh ${pythons}/wheels/bin ${PROJECT_BINARY_DIR} ${PROJECT_VERSION} ${site})
set_tests_properties(package_wheel PROPERTIES FIXTURES_SETUP package)

add_executable(vendor_probe vendor_probe.c ${PROJECT_SOURCE_DIR}/src/device/loader/vendor.c)
target_link_libraries(vendor_probe PRIVATE xblas_options ${CMAKE_DL_LIBS})

function(package_test name python)
  xblas_test(package_${name} clients ${here}/with_package.sh ${site} ${python} ${ARGN} ENVIRONMENT
    VENDOR_PROBE=$<TARGET_FILE:vendor_probe> FAKE_DRIVER_FOLDER=$<TARGET_FILE_DIR:fake_driver>)
  set_tests_properties(package_${name} PROPERTIES FIXTURES_REQUIRED package)
endfunction()

set(pytest -m pytest -q -p no:cacheprovider)
package_test(wheels ${pythons}/wheels/bin/python3 ${pytest} ${here} --ignore ${here}/test_torch.py)
package_test(system /usr/bin/python3 ${pytest} ${here}/test_switch.py)
package_test(conda ${pythons}/conda/bin/python3 ${pytest} ${here}/test_switch.py)
package_test(torch ${pythons}/torch/bin/python3 ${pytest} ${here}/test_torch.py)
foreach(suite numpy scipy)
  package_test(${suite} ${pythons}/wheels/bin/python3 ${here}/suite.py ${suite}.linalg)
endforeach()
