#pragma once

// Benchmark inputs from .npy files. The CUB program shares this.

#include <string>

#include "bench/cases/job.hpp"

namespace upsweep::bench {

/// Refuses an empty array, and a type that no Column holds.
Result<Column> load_input(const std::string& path);

/// make_job(), with the task's file if it names one.
Result<Job> load_job(const Task& task);

} // namespace upsweep::bench
