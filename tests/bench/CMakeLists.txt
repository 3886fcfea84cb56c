if(NOT UPSWEEP_BUILD_CLI)
  return()
endif()

add_executable(bench_tests data_test.cpp gpu_job_test.cpp)
target_include_directories(bench_tests PRIVATE "${PROJECT_SOURCE_DIR}/cli/bench")
target_link_libraries(bench_tests PRIVATE upsweep_cli GTest::gtest_main)
add_test(NAME bench COMMAND bench_tests --gtest_brief=1)

foreach(name cases compare)
  add_pytest(
    bench.${name} "${CMAKE_CURRENT_SOURCE_DIR}/test_${name}.py"
    ENVIRONMENT "UPSWEEP=$<TARGET_FILE:upsweep>;PYTHONPATH=${PROJECT_SOURCE_DIR}/bench"
  )
endforeach()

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
