if(NOT UPSWEEP_BUILD_CLI)
  return()
endif()

add_executable(default_kernels EXCLUDE_FROM_ALL compilers/default_kernels.cpp)
target_include_directories(default_kernels PRIVATE "${PROJECT_SOURCE_DIR}/src")
target_link_libraries(default_kernels PRIVATE upsweep_bench)
