# xblas report and xblas tune. They open other libraries with deep binding, which a sanitizer forbids.
if(NOT XBLAS_SANITIZE)
  add_library(liar MODULE liar.c)
  xblas_test(report "" ${tests}/report/report.sh $<TARGET_FILE:xblas_cli> $<TARGET_FILE:liar>)
endif()

test_program(plots "plots.c;${PROJECT_SOURCE_DIR}/src/report/output/plot.c" "xblas;xblas_options")
xblas_test(plots "" plots)
