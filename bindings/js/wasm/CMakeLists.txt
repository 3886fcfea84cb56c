# The core and the cases of `verify` and `bench` as WebAssembly. `emcmake cmake` configures it.
cmake_minimum_required(VERSION 3.22)
project(upsweep_wasm LANGUAGES C CXX)

set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
add_compile_options(
  -Oz -flto -fno-exceptions -fno-rtti -fno-threadsafe-statics -fno-c++-static-destructors -DNDEBUG
  -Wall -Wextra -Wno-missing-field-initializers
)
include(../../../cmake/Core.cmake)

include_directories(../../../src)
link_libraries(upsweep::core)

# Emscripten's small allocator is 3 KB less to download than its prebuilt one.
set(allocator "${EMSCRIPTEN_ROOT_PATH}/system/lib/emmalloc.c")
set_source_files_properties("${allocator}" PROPERTIES COMPILE_OPTIONS "-w;-fno-builtin;-fno-lto")
add_library(exports OBJECT exports.cpp reader.cpp runtime.cpp "${allocator}")
add_executable(declarations declarations.cpp runtime.cpp)

add_subdirectory(../../../verify cases)
target_compile_options(upsweep_verify PRIVATE -O2) # Its oracles sort millions of keys.
add_executable(verify verify.cpp runtime.cpp writer.cpp)
target_link_libraries(verify PRIVATE upsweep_verify)

add_subdirectory(../../../bench/cases bench_cases)
target_compile_options(upsweep_bench PRIVATE -O2)
add_executable(bench bench.cpp reader.cpp runtime.cpp tune.cpp writer.cpp)
target_link_libraries(bench PRIVATE upsweep_bench)

set_target_properties(bench declarations verify PROPERTIES SUFFIX .wasm)

# A module needs none of emscripten's JavaScript, so LLVM links it directly. It takes the system
# libraries that come prebuilt, since building their other variants takes minutes.
find_program(WASM_LD wasm-ld REQUIRED)
find_program(WASM_OPT wasm-opt REQUIRED)
find_program(WASM_SPLIT wasm-split REQUIRED)
find_program(LLVM_OBJCOPY llvm-objcopy REQUIRED)
find_program(NODE node REQUIRED)
set(link_flags
    --no-entry --export=__wasm_call_ctors --stack-first -z stack-size=262144
    "-L${EMSCRIPTEN_SYSROOT}/lib/wasm32-emscripten" -lc++-noexcept -lc++abi-debug-noexcept -lc-debug
    -ldlmalloc-debug -lcompiler_rt
)
list(JOIN link_flags "\" \"" quoted)
set(CMAKE_CXX_LINK_EXECUTABLE
    "\"${WASM_LD}\" --strip-debug <OBJECTS> <LINK_LIBRARIES> \"${quoted}\" -o <TARGET>"
    "\"${WASM_OPT}\" -Os --strip-producers --strip-target-features <TARGET> -o <TARGET>"
)

add_custom_command(
  OUTPUT core.wasm rest.wasm
  COMMAND "${NODE}" "${CMAKE_CURRENT_SOURCE_DIR}/split.js" "${WASM_LD}" "${WASM_SPLIT}" "${WASM_OPT}"
          "${LLVM_OBJCOPY}" $<TARGET_OBJECTS:exports> $<TARGET_FILE:upsweep_core> -- ${link_flags}
  DEPENDS split.js exports $<TARGET_OBJECTS:exports> upsweep_core
  COMMAND_EXPAND_LISTS VERBATIM
)
add_custom_target(core ALL DEPENDS core.wasm rest.wasm)
