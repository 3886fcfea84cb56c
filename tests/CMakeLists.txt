find_package(GTest REQUIRED)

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
