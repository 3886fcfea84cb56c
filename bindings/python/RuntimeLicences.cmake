# Sets UPSWEEP_WEBGPU_LICENCES, unless it is set, to the licence folder of the conda package that
# installed `library`. conda leaves that in its package cache, and records where.
function(upsweep_find_runtime_licences library)
  cmake_path(GET library FILENAME name)
  cmake_path(GET library PARENT_PATH folder)
  # On Windows, libraries are one level deeper.
  file(GLOB records "${folder}/../conda-meta/*.json" "${folder}/../../conda-meta/*.json")
  list(FILTER records INCLUDE REGEX "/[^/]*(wgpu|dawn)[^/]*$")
  foreach(record IN LISTS records)
    file(READ "${record}" json)
    string(JSON files GET "${json}" files)
    string(JSON package ERROR_VARIABLE unknown GET "${json}" extracted_package_dir)
    if(files MATCHES "${name}" AND NOT UPSWEEP_WEBGPU_LICENCES)
      set(UPSWEEP_WEBGPU_LICENCES "${package}/info/licenses" PARENT_SCOPE)
    endif()
  endforeach()
endfunction()
