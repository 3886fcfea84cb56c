# It reads /proc.
if(NOT CMAKE_SYSTEM_NAME STREQUAL Linux)
  return()
endif()

add_executable(memory_check memory_check.cpp)
target_link_libraries(memory_check PRIVATE test_support)
add_test(NAME memory COMMAND memory_check 3000 1000)
