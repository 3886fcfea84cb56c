#pragma once

#include <string>
#include <string_view>

namespace upsweep::core {

/// Why the user's `wgsl` must not reach a compiler, as "line N: ...", or nothing. These are the
/// faults that would crash one, or that it would blame on the kernel around the snippet.
std::string snippet_problem(std::string_view wgsl, std::string_view declarations);

} // namespace upsweep::core
