if(NOT UPSWEEP_BUILD_CLI)
  return()
endif()

find_package(fmt REQUIRED)
find_package(Threads REQUIRED)

set(bench "${PROJECT_SOURCE_DIR}/cli/bench")
file(GLOB sources CONFIGURE_DEPENDS *.cpp "${bench}/data/*.cpp")
add_executable(bench_tests ${sources} "${bench}/arrays.cpp")
target_include_directories(bench_tests PRIVATE "${bench}")
target_link_libraries(bench_tests PRIVATE upsweep::host fmt::fmt GTest::gtest_main Threads::Threads)
add_test(NAME bench COMMAND bench_tests --gtest_brief=1)

add_pytest(
  bench.matrix "${CMAKE_CURRENT_SOURCE_DIR}/test_matrix.py"
  ENVIRONMENT "UPSWEEP=$<TARGET_FILE:upsweep>;PYTHONPATH=${PROJECT_SOURCE_DIR}/bench"
)

if(UPSWEEP_BUILD_PYTHON AND UPSWEEP_DEV)
  add_pytest(
    bench.interfaces "${CMAKE_CURRENT_SOURCE_DIR}/test_interfaces.py" FIXTURES_REQUIRED js
  )
  set_property(
    TEST bench.interfaces APPEND PROPERTY ENVIRONMENT_MODIFICATION
    "UPSWEEP=set:$<TARGET_FILE:upsweep>"
    "PYTHONPATH=path_list_prepend:${PROJECT_SOURCE_DIR}/bench"
    "PYTHONPATH=path_list_prepend:${PROJECT_BINARY_DIR}/python"
  )
endif()
