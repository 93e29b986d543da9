# Writes the standard names among a library's functions, for src/forward/compat/stand_in.S.
# usage: cmake -DNM=PROGRAM -DLIBRARY=FILE -DOUTPUT=FILE -P list_names.cmake
execute_process(COMMAND ${NM} -D --defined-only ${LIBRARY} OUTPUT_VARIABLE table RESULT_VARIABLE status)
if(NOT status EQUAL 0)
  message(FATAL_ERROR "${NM} cannot list the names in ${LIBRARY}")
endif()
string(REGEX MATCHALL " [TW] [A-Za-z][A-Za-z0-9_]*" names "${table}")
list(FILTER names EXCLUDE REGEX " (xblas|scipy)_")
list(TRANSFORM names REPLACE "^ . (.*)" "listed \\1\n")
file(WRITE ${OUTPUT} ${names})
