if(NOT UPSWEEP_BUILD_PYTHON)
  return()
endif()

# One process, so that the tests share a device and its compiled kernels.
add_pytest(python "${CMAKE_CURRENT_SOURCE_DIR}" COST 200)
set_property(
  TEST python APPEND PROPERTY ENVIRONMENT_MODIFICATION
  "PYTHONPATH=path_list_prepend:${PROJECT_BINARY_DIR}/python"
  "PATH=path_list_prepend:${CMAKE_RUNTIME_OUTPUT_DIRECTORY}"
)
