# Spin writes its checker in C, and calls gcc's preprocessor.
find_program(UPSWEEP_SPIN spin)
find_program(UPSWEEP_GCC gcc)
if(NOT UPSWEEP_SPIN OR NOT UPSWEEP_GCC)
  return()
endif()

add_pytest(model "${CMAKE_CURRENT_SOURCE_DIR}" ENVIRONMENT "SPIN=${UPSWEEP_SPIN}" COST 50)
