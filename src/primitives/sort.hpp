#pragma once

// The arguments that sort, segmented sort and multisplit share.

#include "core/checked_call.hpp"
#include "sort/job.hpp"

namespace upsweep::core {

Status check_sorted_value(Payload value, SortOutput output);

/// A job with its count and its arrays.
template <class Args> SortJob sort_job(const Args& args, const CheckedCall& call) {
  SortJob job;
  job.count = call.count();
  job.keys = {call[args.keys], call[args.output_keys]};
  job.values = {call[args.values],
                call[args.output_indices ? args.output_indices : args.output_values]};
  return job;
}

} // namespace upsweep::core
