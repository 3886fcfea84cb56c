find_package(CLI11 REQUIRED)
find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(Threads REQUIRED)

# All but main, so that tests can link it. An archive would drop the commands, which nothing names.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
list(FILTER sources EXCLUDE REGEX "/main\\.cpp$")
add_library(upsweep_cli OBJECT ${sources})
target_include_directories(upsweep_cli PUBLIC . ../src)
target_link_libraries(upsweep_cli PUBLIC upsweep::host upsweep_bench CLI11::CLI11 fmt::fmt)
target_link_libraries(upsweep_cli PRIVATE nlohmann_json::nlohmann_json Threads::Threads)
target_compile_definitions(upsweep_cli PUBLIC UPSWEEP_VERSION="${PROJECT_VERSION}")

add_executable(upsweep main.cpp)
target_link_libraries(upsweep PRIVATE upsweep_cli)
