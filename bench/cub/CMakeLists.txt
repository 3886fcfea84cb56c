# CUB's side of bench/compare.py. It is a project of its own, since it needs nvcc and CCCL 3.2, and
# takes minutes to compile. docs/benchmarking.md has the commands.
cmake_minimum_required(VERSION 3.24)
set(CMAKE_CUDA_ARCHITECTURES native CACHE STRING "The GPUs to compile for, such as 90")
set(CMAKE_BUILD_TYPE Release CACHE STRING "")
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
project(cub_baseline LANGUAGES CXX CUDA)

find_package(CCCL 3.2 REQUIRED)
find_package(CUDAToolkit REQUIRED)
find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)

include(../../cmake/Core.cmake)
add_subdirectory(../../verify verify)
add_subdirectory(../cases cases)
set(cli ../../cli)
add_executable(
  cub_baseline main.cpp blocks.cu folds.cu paired.cu sorts.cu ${cli}/bench/input_file.cpp
               ${cli}/files.cpp ${cli}/npy.cpp ${cli}/npy_header.cpp ${cli}/progress.cpp
)
target_compile_features(cub_baseline PRIVATE cuda_std_20)
target_include_directories(cub_baseline PRIVATE ${cli} ${cli}/bench)
target_link_libraries(
  cub_baseline PRIVATE upsweep_bench CCCL::CCCL CUDA::cudart_static fmt::fmt-header-only
                       nlohmann_json::nlohmann_json
)
