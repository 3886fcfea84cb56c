#pragma once

// A task as plain data. An interface makes a buffer for each array, runs the call on them, reads
// the results back and gives them to the check. Only its stopwatch is its own.

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "checks.hpp"
#include "task.hpp"
#include "verify/case.hpp"

namespace upsweep::bench {

/// One argument, in a buffer of its own. Array i of a job is in the buffer placeholder(i).
struct Array {
  Type type = Type::u32;
  std::size_t count = 0;
  std::optional<Column> contents; ///< For an input.
  bool is_result = false;         ///< An array that is updated in place is an input too.
  std::uint64_t offset = 0;       ///< Bytes before the elements.
  std::uint64_t buffer_size = 0;
};

/// The arrays that are results, in order.
using Results = std::span<const Column>;

struct Job {
  std::vector<Array> arrays;
  verify::AnyUse use;
  std::function<Status(Results, Ties)> check;
  /// If set, does the same work with the standard library on one thread, into a Column like the
  /// input.
  std::function<void(const Column& out)> on_cpu;

  /// The call, with `algorithm` forced if its descriptor leaves that open.
  verify::AnyUse use_with(Algorithm algorithm) const;
};

/// The input is `file`, which check_file() has accepted, or else is generated.
Result<Job> make_job(const Task& task, const std::optional<Column>& file = {});

} // namespace upsweep::bench
