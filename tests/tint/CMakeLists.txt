if(NOT UPSWEEP_DEV)
  return()
endif()

add_test(NAME tint COMMAND "${UPSWEEP_DEV}" node "${CMAKE_CURRENT_SOURCE_DIR}/compile.js"
                           "${PROJECT_BINARY_DIR}/kernels"
)
set_tests_properties(tint PROPERTIES FIXTURES_REQUIRED kernels)
