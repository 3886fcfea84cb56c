# Downloads the release UPSWEEP_FETCH_WGPU of wgpu-native, and points FindWebGPU.cmake at it.
include(FetchContent)

set(UPSWEEP_WGPU_RELEASES "https://github.com/gfx-rs/wgpu-native/releases/download"
    CACHE STRING "Where wgpu-native's releases are: a URL or a folder that holds vVERSION/ARCHIVE.zip"
)
set(UPSWEEP_WGPU_SHA256 "" CACHE STRING "The hash that wgpu-native's archive must have")

# The archive's name for the platform that is being built for, such as linux-x86_64.
function(upsweep_wgpu_platform result)
  set(processor "${CMAKE_SYSTEM_PROCESSOR}")
  if(APPLE AND CMAKE_OSX_ARCHITECTURES)
    set(processor "${CMAKE_OSX_ARCHITECTURES}")
  endif()
  string(TOLOWER "${CMAKE_SYSTEM_NAME}-${processor}" platform)
  string(REPLACE darwin macos platform "${platform}")
  string(REPLACE amd64 x86_64 platform "${platform}")
  string(REPLACE arm64 aarch64 platform "${platform}")
  if(NOT platform MATCHES "^(linux|macos|windows)-(x86_64|aarch64)$")
    message(FATAL_ERROR "UPSWEEP_FETCH_WGPU knows no release for ${platform}. Add your own wgpu-native to CMAKE_PREFIX_PATH.")
  endif()
  if(MINGW)
    string(APPEND platform -gnu)
  elseif(WIN32)
    string(APPEND platform -msvc)
  endif()
  set(${result} "${platform}" PARENT_SCOPE)
endfunction()

function(upsweep_fetch_wgpu version)
  if(NOT version MATCHES "^[0-9]+(\\.[0-9]+)+$")
    message(FATAL_ERROR "UPSWEEP_FETCH_WGPU is '${version}'. It must be a version of wgpu-native, such as 27.0.4.0.")
  endif()
  upsweep_wgpu_platform(platform)
  set(options TLS_VERIFY ON)
  if(UPSWEEP_WGPU_SHA256)
    list(APPEND options URL_HASH "SHA256=${UPSWEEP_WGPU_SHA256}")
  endif()
  if(POLICY CMP0135)
    list(APPEND options DOWNLOAD_EXTRACT_TIMESTAMP OFF) # So that another version rebuilds.
  endif()
  FetchContent_Declare(
    wgpu_native URL "${UPSWEEP_WGPU_RELEASES}/v${version}/wgpu-${platform}-release.zip" ${options}
  )
  FetchContent_MakeAvailable(wgpu_native)

  # The shared library, since the static one needs system libraries that the archive does not name.
  find_library(
    upsweep_fetched NAMES wgpu_native.dll.lib libwgpu_native.dll.a wgpu_native
    PATHS "${wgpu_native_SOURCE_DIR}/lib" NO_DEFAULT_PATH NO_CMAKE_FIND_ROOT_PATH NO_CACHE REQUIRED
  )
  set(WebGPU_LIBRARY "${upsweep_fetched}" CACHE FILEPATH "" FORCE)
  set(WebGPU_INCLUDE_DIR "${wgpu_native_SOURCE_DIR}/include" CACHE PATH "" FORCE)
endfunction()

upsweep_fetch_wgpu("${UPSWEEP_FETCH_WGPU}")
