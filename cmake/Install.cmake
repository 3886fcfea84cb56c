# The CMake package: upsweep::core built, and the rest as the sources that Runtime.cmake compiles.
include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

set(installed_config "${CMAKE_INSTALL_LIBDIR}/cmake/upsweep")
set(installed_sources "${CMAKE_INSTALL_DATADIR}/upsweep/src")

install(TARGETS upsweep_core EXPORT upsweep INCLUDES DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}")
install(EXPORT upsweep NAMESPACE upsweep:: FILE upsweepTargets.cmake DESTINATION "${installed_config}")
install(DIRECTORY include/upsweep TYPE INCLUDE)
install(DIRECTORY src/webgpu src/host DESTINATION "${installed_sources}")
install(DIRECTORY src/core src/tuning DESTINATION "${installed_sources}" FILES_MATCHING PATTERN "*.hpp")
install(FILES LICENSE TYPE DOC)

configure_package_config_file(
  cmake/upsweepConfig.cmake.in package/upsweepConfig.cmake
  INSTALL_DESTINATION "${installed_config}" PATH_VARS installed_sources
)
write_basic_package_version_file(package/upsweepConfigVersion.cmake COMPATIBILITY SameMinorVersion)
install(FILES cmake/FetchWgpu.cmake cmake/FindWebGPU.cmake cmake/Runtime.cmake DESTINATION "${installed_config}")
install(DIRECTORY "${PROJECT_BINARY_DIR}/package/" DESTINATION "${installed_config}")

if(UPSWEEP_BUILD_CLI)
  set_target_properties(upsweep PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
  install(TARGETS upsweep)
endif()
