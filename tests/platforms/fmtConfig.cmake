# conda-forge's fmt for Windows has Microsoft's ABI, so MinGW takes only the headers.
find_path(fmt_headers fmt/format.h REQUIRED)
add_library(fmt::fmt INTERFACE IMPORTED)
target_include_directories(fmt::fmt INTERFACE "${fmt_headers}")
target_compile_definitions(fmt::fmt INTERFACE FMT_HEADER_ONLY)
