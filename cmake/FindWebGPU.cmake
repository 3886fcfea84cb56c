# Finds an installed webgpu.h and its library, wgpu-native or Dawn, as the target WebGPU::WebGPU.
# Under Emscripten that is emdawnwebgpu: the port, or the copy in WebGPU_EMDAWN_DIR.
if(EMSCRIPTEN)
  set(WebGPU_EMDAWN_DIR "" CACHE PATH "The folder of emdawnwebgpu that has include/ and src/")
  set(WebGPU_FOUND TRUE)
  if(TARGET WebGPU::WebGPU)
    return()
  endif()
  if(WebGPU_EMDAWN_DIR)
    add_library(emdawnwebgpu OBJECT EXCLUDE_FROM_ALL "${WebGPU_EMDAWN_DIR}/src/webgpu.cpp")
    target_compile_features(emdawnwebgpu PRIVATE cxx_std_20)
    target_include_directories(emdawnwebgpu SYSTEM PUBLIC "${WebGPU_EMDAWN_DIR}/include")
    target_link_libraries(emdawnwebgpu INTERFACE "$<TARGET_OBJECTS:emdawnwebgpu>")
    foreach(part IN ITEMS _enum_tables _generated_sig_info _generated_struct_info "")
      target_link_options(
        emdawnwebgpu INTERFACE "--js-library=${WebGPU_EMDAWN_DIR}/src/library_webgpu${part}.js"
      )
    endforeach()
  else()
    add_library(emdawnwebgpu INTERFACE)
    target_compile_options(emdawnwebgpu INTERFACE --use-port=emdawnwebgpu)
    target_link_options(emdawnwebgpu INTERFACE --use-port=emdawnwebgpu)
  endif()
  add_library(WebGPU::WebGPU ALIAS emdawnwebgpu)
  return()
endif()

find_path(WebGPU_INCLUDE_DIR NAMES webgpu/webgpu.h webgpu.h)
find_library(WebGPU_LIBRARY NAMES wgpu_native webgpu_dawn)

include(FindPackageHandleStandardArgs)
find_package_handle_standard_args(
  WebGPU
  REQUIRED_VARS WebGPU_LIBRARY WebGPU_INCLUDE_DIR
  REASON_FAILURE_MESSAGE
    "Set UPSWEEP_FETCH_WGPU=27.0.4.0 to download wgpu-native, add its or Dawn's prefix to CMAKE_PREFIX_PATH, or name your own target in UPSWEEP_WEBGPU_TARGET."
)

if(WebGPU_FOUND AND NOT TARGET WebGPU::WebGPU)
  add_library(WebGPU::WebGPU INTERFACE IMPORTED)
  target_include_directories(WebGPU::WebGPU INTERFACE "${WebGPU_INCLUDE_DIR}")
  target_link_libraries(WebGPU::WebGPU INTERFACE "${WebGPU_LIBRARY}")
endif()
