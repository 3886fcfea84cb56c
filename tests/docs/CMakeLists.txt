if(UPSWEEP_BUILD_PYTHON)
  add_pytest(
    docs.python "${CMAKE_CURRENT_SOURCE_DIR}"
    ENVIRONMENT_MODIFICATION "PYTHONPATH=path_list_prepend:${PROJECT_BINARY_DIR}/python"
  )
endif()

# The C++ samples are compiled by a test, so that a broken one does not stop the build.
if(NOT UPSWEEP_BUILD_CLI)
  return()
endif()
find_package(fmt REQUIRED)
file(GLOB_RECURSE pages CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/docs/*.md")
file(GLOB front_page CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/README.md")
add_custom_command(
  OUTPUT samples.cpp
  COMMAND Python3::Interpreter -B "${CMAKE_CURRENT_SOURCE_DIR}/samples.py" samples.cpp
  DEPENDS samples.py ${pages} ${front_page}
  VERBATIM
)
add_library(doc_samples OBJECT EXCLUDE_FROM_ALL "${CMAKE_CURRENT_BINARY_DIR}/samples.cpp")
target_include_directories(doc_samples PRIVATE . ../../src ../..)
target_link_libraries(doc_samples PRIVATE upsweep::host fmt::fmt)
if(NOT MSVC)
  target_compile_options(doc_samples PRIVATE -O0 -Wno-unused -Wno-return-type)
endif()
add_test(NAME docs.cpp COMMAND "${CMAKE_COMMAND}" --build "${PROJECT_BINARY_DIR}" --target doc_samples)
