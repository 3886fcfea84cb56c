# The benchmark's cases, inputs and checks. They need no WebGPU, so the command, the WebAssembly
# module and the CUB program all link them.
add_library(
  upsweep_bench STATIC EXCLUDE_FROM_ALL cases.cpp checks.cpp inputs.cpp jobs.cpp jobs_paired.cpp
                                        task.cpp tuner.cpp
)
target_link_libraries(upsweep_bench PUBLIC upsweep_verify)
target_include_directories(upsweep_bench PRIVATE ../../src)
