# Script: writes the WGSL files under SHADER_DIR to OUTPUT as initialisers of {path, text} pairs.
# Comments and indentation are dropped, except the "// unroll" marks that the composer reads.
file(GLOB_RECURSE paths RELATIVE "${SHADER_DIR}" "${SHADER_DIR}/*.wgsl")
set(entries "")
foreach(path IN LISTS paths)
  file(READ "${SHADER_DIR}/${path}" text)
  string(REPLACE "\r" "" text "${text}")
  string(REPLACE "{ // unroll" "{ @@unroll" text "${text}")
  string(REGEX REPLACE " *//[^\n]*" "" text "${text}")
  string(REGEX REPLACE "\n[ \n]+" "\n" text "${text}")
  string(REPLACE "@@unroll" "// unroll" text "${text}")
  string(APPEND entries "{\"${path}\", R\"wgsl(${text})wgsl\"},\n")
endforeach()
file(WRITE "${OUTPUT}" "${entries}")
