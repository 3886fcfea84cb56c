find_package(CLI11 REQUIRED)
find_package(fmt REQUIRED)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_executable(upsweep ${sources})
target_include_directories(upsweep PRIVATE .)
target_link_libraries(upsweep PRIVATE upsweep::host CLI11::CLI11 fmt::fmt)
target_compile_definitions(upsweep PRIVATE UPSWEEP_VERSION="${PROJECT_VERSION}")
