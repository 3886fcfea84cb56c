#pragma once

// Benchmark inputs as .npy files. The CUB baseline shares this.

#include <string>

#include "data/column.hpp"
#include "data/request.hpp"
#include "upsweep/result.hpp"

namespace upsweep::bench {

/// Refuses an empty array, and any type but u32, f32 and u64.
Result<Column> load_input(const std::string& path);

/// The request's file, which must have this type and the request's count.
Result<Column> load_input(const Request& request, Type type);

Status save_input(const std::string& path, const Column& input);

} // namespace upsweep::bench
