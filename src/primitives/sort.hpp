#pragma once

// The arguments that sort, segmented sort and multisplit share.

#include <optional>

#include "sort/job.hpp"

namespace upsweep::core {

struct SortLayout {
  std::uint32_t key_bytes = 4;
  std::uint32_t value_bytes = 0;
  SortOutput output = SortOutput::keys;
};

Status check_sort_descriptor(Type key, Payload value, SortOutput output,
                             Order order = Order::ascending);

/// Fills a job's count and streams.
SortJob check_streams(Planner& planner, const SortLayout& layout, const SortArgs& args);

template <class Args>
SortJob check_streams(Planner& planner, const SortLayout& layout, const Args& args) {
  return check_streams(planner, layout,
                       SortArgs{args.keys, args.values, args.count, args.output_keys,
                                args.output_values, args.output_indices});
}

KeyOrder check_bits(Planner& planner, Type key, Order order, const std::optional<BitRange>& bits);

} // namespace upsweep::core
