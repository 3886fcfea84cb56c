if(NOT UPSWEEP_DEV OR NOT UPSWEEP_BUILD_CLI)
  return()
endif()

add_test(NAME js.build COMMAND "${UPSWEEP_DEV}" js)
set_tests_properties(js.build PROPERTIES FIXTURES_SETUP js COST 500)

file(GLOB files CONFIGURE_DEPENDS *.test.js)
foreach(file IN LISTS files)
  string(REGEX REPLACE ".*/(.*)\\.test\\.js" "js.\\1" name "${file}")
  add_test(NAME ${name} COMMAND "${UPSWEEP_DEV}" node --test "${file}")
  set_tests_properties(
    ${name} PROPERTIES FIXTURES_REQUIRED js ENVIRONMENT "UPSWEEP=$<TARGET_FILE:upsweep>"
  )
endforeach()
