# The command, its matrix files and its manual.
test_program(readers readers.c "xblas;xblas_files")
xblas_test(readers "" readers)
xblas_test(solve "" ${tests}/cli/solve.sh $<TARGET_FILE:xblas_cli>)

if(NOT XBLAS_SANITIZE)
  xblas_test(run "" ${tests}/cli/run.sh $<TARGET_FILE:xblas_cli> $<TARGET_FILE:probe> $<TARGET_FILE_DIR:fake_driver>)
  xblas_test(compare "" ${tests}/cli/compare.sh $<TARGET_FILE:xblas_cli> $<TARGET_FILE:probe>)
  xblas_test(manual "" ${tests}/cli/manual.sh $<TARGET_FILE:xblas_cli> ${PROJECT_SOURCE_DIR})
endif()
