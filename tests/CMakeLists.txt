find_package(GTest REQUIRED)
find_package(Python3 REQUIRED COMPONENTS Interpreter)

# add_pytest(NAME PATH [PROPERTY VALUE]...) runs a module or a folder as one test.
function(add_pytest name path)
  add_test(NAME ${name} COMMAND Python3::Interpreter -B -m pytest -q -p no:cacheprovider "${path}")
  cmake_parse_arguments(PARSE_ARGV 2 given "" "" "")
  set_tests_properties(${name} PROPERTIES ${given_UNPARSED_ARGUMENTS})
endfunction()

# Tests spend their time in shaders, so their own code is built quickly rather than well.
if(NOT MSVC)
  add_compile_options(-O1)
endif()

set(UPSWEEP_DEV "$ENV{UPSWEEP_DEV}" CACHE FILEPATH "./dev, for the tests that need its Node")

file(GLOB suites CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(suite IN LISTS suites)
  get_filename_component(folder "${suite}" DIRECTORY)
  add_subdirectory("${folder}")
endforeach()
