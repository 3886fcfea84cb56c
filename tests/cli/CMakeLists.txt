if(NOT UPSWEEP_BUILD_CLI)
  return()
endif()

file(GLOB modules CONFIGURE_DEPENDS test_*.py)
foreach(module IN LISTS modules)
  string(REGEX REPLACE ".*/test_(.*)\\.py" "cli.\\1" name "${module}")
  add_pytest(${name} "${module}" ENVIRONMENT "UPSWEEP=$<TARGET_FILE:upsweep>")
endforeach()
