# Finds an installed webgpu.h and its library, wgpu-native or Dawn, as the target WebGPU::WebGPU.
find_path(WebGPU_INCLUDE_DIR NAMES webgpu/webgpu.h webgpu.h)
find_library(WebGPU_LIBRARY NAMES wgpu_native webgpu_dawn)

include(FindPackageHandleStandardArgs)
find_package_handle_standard_args(
  WebGPU
  REQUIRED_VARS WebGPU_LIBRARY WebGPU_INCLUDE_DIR
  REASON_FAILURE_MESSAGE
    "Add wgpu-native's or Dawn's prefix to CMAKE_PREFIX_PATH, or name your own target in UPSWEEP_WEBGPU_TARGET."
)

if(WebGPU_FOUND AND NOT TARGET WebGPU::WebGPU)
  add_library(WebGPU::WebGPU INTERFACE IMPORTED)
  target_include_directories(WebGPU::WebGPU INTERFACE "${WebGPU_INCLUDE_DIR}")
  target_link_libraries(WebGPU::WebGPU INTERFACE "${WebGPU_LIBRARY}")
endif()
