# The CUB baseline is a project of its own, since it needs nvcc and takes minutes to compile:
#
#   cmake -S bench -B build/cub && cmake --build build/cub
cmake_minimum_required(VERSION 3.24)
set(CMAKE_CUDA_ARCHITECTURES native CACHE STRING "The GPUs to compile for, such as 90")
set(CMAKE_BUILD_TYPE Release CACHE STRING "")
project(cub_baseline LANGUAGES CXX CUDA)

find_package(CUDAToolkit REQUIRED)
find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(Threads REQUIRED)

set(data ../cli/bench/data)
add_executable(cub_baseline cub/main.cpp cub/cases.cu ${data}/checks.cpp ${data}/inputs.cpp)
target_sources(
  cub_baseline PRIVATE ../cli/bench/input_file.cpp ../cli/files.cpp ../cli/npy.cpp
                       ../cli/npy_header.cpp
)
target_compile_features(cub_baseline PRIVATE cxx_std_20 cuda_std_20)
target_include_directories(cub_baseline PRIVATE ${data} ../cli ../cli/bench ../include)
target_link_libraries(
  cub_baseline PRIVATE CUDA::cudart_static fmt::fmt-header-only nlohmann_json::nlohmann_json
                       Threads::Threads
)
set_target_properties(cub_baseline PROPERTIES CXX_SCAN_FOR_MODULES OFF)
