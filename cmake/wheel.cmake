# The files of the Python wheel, which no other installation includes. They go in the package's own folder.
# A wheel can hold no link, and may need no library that a plain Linux lacks, such as CLBlast.
set(in_wheel COMPONENT wheel EXCLUDE_FROM_ALL)
install(TARGETS xblas LIBRARY DESTINATION lib ${in_wheel} NAMELINK_SKIP)
install(TARGETS xblas_cli RUNTIME DESTINATION bin ${in_wheel})
foreach(module xblas_notice xblas_watch xblas_cuda xblas_cublas_unlinked)
  if(TARGET ${module})
    install(TARGETS ${module} LIBRARY DESTINATION lib/xblas ${in_wheel} OPTIONAL)
  endif()
endforeach()
