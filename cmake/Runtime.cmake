# upsweep::upsweep and upsweep::host, the libraries that include webgpu.h. Versions of that header
# differ in their ABI and still link, so these are always compiled by the project that uses them,
# against its own WebGPU: this file is installed, along with their sources.

# Sets UPSWEEP_WEBGPU_TARGET, unless it is set: to a WebGPU target that the project already has, or
# else to a fetched or installed library's. It stays empty if there is neither.
macro(upsweep_find_webgpu)
  foreach(upsweep_known IN ITEMS WebGPU::WebGPU dawn::webgpu_dawn webgpu_dawn webgpu)
    if(NOT UPSWEEP_WEBGPU_TARGET AND TARGET ${upsweep_known})
      set(UPSWEEP_WEBGPU_TARGET ${upsweep_known})
    endif()
  endforeach()
  if(NOT UPSWEEP_WEBGPU_TARGET)
    if(UPSWEEP_FETCH_WGPU)
      include("${upsweep_modules}/FetchWgpu.cmake")
    endif()
    list(PREPEND CMAKE_MODULE_PATH "${upsweep_modules}")
    find_package(WebGPU MODULE ${ARGN})
    list(POP_FRONT CMAKE_MODULE_PATH)
    if(WebGPU_FOUND)
      set(UPSWEEP_WEBGPU_TARGET WebGPU::WebGPU)
    endif()
  endif()
endmacro()
set(upsweep_modules "${CMAKE_CURRENT_LIST_DIR}")

# Builds SOURCE_DIR/FOLDER as upsweep::NAME, if anything links it.
function(upsweep_library name source_dir folder)
  file(GLOB sources CONFIGURE_DEPENDS "${source_dir}/${folder}/*.cpp")
  add_library(upsweep_${name} STATIC EXCLUDE_FROM_ALL ${sources})
  add_library(upsweep::${name} ALIAS upsweep_${name})
  target_include_directories(upsweep_${name} PRIVATE "${source_dir}")
  target_link_libraries(upsweep_${name} PUBLIC ${ARGN})
  set_target_properties(
    upsweep_${name} PROPERTIES POSITION_INDEPENDENT_CODE ON CXX_SCAN_FOR_MODULES OFF
  )
endfunction()

function(upsweep_add_runtime source_dir)
  find_package(Threads REQUIRED)
  upsweep_library(upsweep "${source_dir}" webgpu upsweep::core ${UPSWEEP_WEBGPU_TARGET} Threads::Threads)
  if(NOT EMSCRIPTEN) # Host arrays wait for the GPU, which a browser does not allow.
    upsweep_library(host "${source_dir}" host upsweep::upsweep)
  endif()
endfunction()
