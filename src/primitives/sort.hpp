#pragma once

// The arguments that sort, segmented sort and multisplit share.

#include "core/checked_call.hpp"
#include "sort/job.hpp"

namespace upsweep::core {

Status check_sorted_value(Payload value, SortOutput output);

/// The order that a descriptor and a call's bit range ask for.
template <class Descriptor>
KeyOrder key_order(Planner& planner, const Descriptor& d, const std::optional<BitRange>& bits) {
  const BitRange all = whole_key(d.key).bits;
  if (bits && (bits->begin > bits->end || bits->end > all.end)) {
    planner.refuse("bits", "[", bits->begin, ", ", bits->end, ") is not a range within the ",
                   all.end, " bits of ", name(d.key));
  }
  const KeyOrder key{d.key, d.order, bits.value_or(all)};
  const bool moves_nans = d.nan_last && d.order == Order::descending && key.is_whole() &&
                          info(d.key).kind == TypeKind::floating_point;
  return moves_nans ? KeyOrder{d.key, Order::ascending, key.bits, true} : key;
}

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
