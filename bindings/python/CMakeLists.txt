# The extension module. In a checkout the whole package is put together in the build folder's
# python/; for a wheel, pyproject.toml adds the Python files to what is installed here.
find_package(
  Python 3.10 REQUIRED COMPONENTS Interpreter Development.Module
  OPTIONAL_COMPONENTS Development.SABIModule
)
execute_process(
  COMMAND "${Python_EXECUTABLE}" -m nanobind --cmake_dir
  OUTPUT_VARIABLE nanobind_ROOT OUTPUT_STRIP_TRAILING_WHITESPACE
)
find_package(nanobind CONFIG REQUIRED)

nanobind_add_module(_core STABLE_ABI NB_SUPPRESS_WARNINGS src/call.cpp src/module.cpp src/plan.cpp src/threads.cpp)
target_link_libraries(_core PRIVATE upsweep::host)
target_include_directories(_core PRIVATE "${PROJECT_SOURCE_DIR}/src")
target_compile_definitions(_core PRIVATE UPSWEEP_VERSION="${PROJECT_VERSION}")

if(SKBUILD)
  install(TARGETS _core LIBRARY DESTINATION upsweep COMPONENT python)
  if(NOT WebGPU_LIBRARY MATCHES "\\.a$")
    # An import library's DLL has the same name, beside it or in bin/.
    if(WIN32)
      cmake_path(GET WebGPU_LIBRARY STEM stem)
      cmake_path(GET WebGPU_LIBRARY PARENT_PATH folder)
      find_file(runtime "${stem}.dll" HINTS "${folder}" "${folder}/../bin" REQUIRED NO_CACHE)
    else()
      set(runtime "${WebGPU_LIBRARY}")
    endif()
    file(REAL_PATH "${runtime}" runtime)
    install(FILES "${runtime}" DESTINATION upsweep COMPONENT python)
    include(RuntimeLicences.cmake)
    upsweep_find_runtime_licences("${runtime}")
    if(IS_DIRECTORY "${UPSWEEP_WEBGPU_LICENCES}")
      cmake_path(GET runtime STEM runtime_name)
      install(
        DIRECTORY "${UPSWEEP_WEBGPU_LICENCES}/"
        DESTINATION "${SKBUILD_METADATA_DIR}/licenses/${runtime_name}" COMPONENT python
      )
    else()
      message(
        WARNING
          "The wheel holds ${runtime} without its licence notices. To pass the wheel on, name "
          "their folder with -Ccmake.define.UPSWEEP_WEBGPU_LICENCES=FOLDER."
      )
    endif()
  endif()
  set_target_properties(_core PROPERTIES INSTALL_RPATH "$<IF:$<PLATFORM_ID:Darwin>,@loader_path,$ORIGIN>")
  if(CMAKE_SYSTEM_NAME STREQUAL "Linux")
    # conda's compilers add their environment to every RPATH, whatever CMake asks for. The module
    # would then load that environment's Vulkan loader and drivers.
    install(
      CODE [[file(RPATH_SET FILE "$ENV{DESTDIR}${CMAKE_INSTALL_PREFIX}/upsweep/$<TARGET_FILE_NAME:_core>" NEW_RPATH "$ORIGIN")]]
      COMPONENT python
    )
  endif()
  if(CMAKE_SYSTEM_NAME STREQUAL "Linux" AND CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
    # The machine that installs the wheel may have an older C++ library than this compiler's.
    target_link_options(_core PRIVATE -static-libstdc++ -static-libgcc LINKER:--exclude-libs,ALL)
  endif()
  return()
endif()

set(package "${PROJECT_BINARY_DIR}/python/upsweep")
set_target_properties(_core PROPERTIES LIBRARY_OUTPUT_DIRECTORY "$<1:${package}>")
file(GLOB files CONFIGURE_DEPENDS upsweep/*.py upsweep/*.pyi upsweep/*.wgsl upsweep/py.typed)
add_custom_command(
  OUTPUT copied.stamp
  COMMAND "${CMAKE_COMMAND}" -E copy ${files} "${package}"
  COMMAND "${CMAKE_COMMAND}" -E touch copied.stamp
  DEPENDS ${files} _core
  COMMENT "Copying the Python package"
  VERBATIM
)
add_custom_target(upsweep_python ALL DEPENDS copied.stamp)
