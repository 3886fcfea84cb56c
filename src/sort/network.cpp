#include "sort/network.hpp"

#include <algorithm>
#include <bit>

namespace upsweep::core {
namespace {

// Of the largest tile that a policy may ask for.
constexpr std::uint32_t most_position_bits = 14;

Network with_positions(const KeyOrder& key) {
  const std::uint32_t width = key.bits.end - key.bits.begin;
  if (width + most_position_bits <= 32) return {"packed", 4};
  return width <= 32 ? Network{"pair", 8} : Network{"triple", 12};
}

Network with_token(const SortJob& job) {
  if (job.has_bare_words()) return {"integer", 4};
  if (job.key.type == Type::f32 && job.key.is_whole() && !job.values.out) return {"float", 4};
  return with_positions(job.key);
}

Network with_shape(const Planner& planner, Network network, std::uint32_t length,
                   std::uint32_t most) {
  const Policy& policy = planner.policy();
  const Capabilities& device = planner.target().device();
  const std::uint32_t room = std::min(policy.network_bytes, device.max_workgroup_bytes);
  const std::uint32_t largest = std::bit_floor(
      std::min({room / network.token_bytes, device.max_threads * policy.network_items, most}));
  const std::uint32_t row = std::bit_ceil(std::min(length, largest));
  // Fewer items leave room for more workgroups.
  const std::uint32_t items =
      std::min(std::max(row, policy.least_network_items), policy.network_items);
  const std::uint32_t size = std::min(std::max(row, items * least_threads), largest);
  network.threads = std::max(size / items, least_threads);
  network.items = size / network.threads;
  return network;
}

} // namespace

Network choose_network(const Planner& planner, const SortJob& job, std::uint32_t length,
                       std::uint32_t most) {
  return with_shape(planner, with_token(job), length, most);
}

Network choose_network(const Planner& planner, const KeyOrder& key, std::uint32_t length) {
  return with_shape(planner, with_positions(key), length, max_count);
}

Launch& Network::attach(Launch& launch) const {
  return launch.choose("sort/network/token", token)
      .constant("TILE_BITS", bits_for(size()))
      .constant("ITEMS", items)
      .constant("ITEM_BITS", bits_for(items))
      .constant("PAIRS", items / 2);
}

Launch Network::launch(const SortJob& job, std::string_view module) const {
  Launch launch{"sort/network", threads};
  job.key.attach_for_sorting(launch);
  return attach(launch)
      .choose("sort/network/tile", module)
      .param("in_place", job.is_in_place() ? 1 : 0)
      .read("keys_in", job.keys.in, 1)
      .write("keys_out", job.keys.out, 1)
      .read("values_in", job.values.in)
      .write("values_out", job.values.out);
}

void plan_network_rows(Planner& planner, const SortJob& job, std::uint32_t row_length) {
  const Network network = choose_network(planner, job, row_length);
  const std::uint32_t levels = bits_for(row_length);
  planner.dispatch("network",
                   network.launch(job, "rows")
                       .flag("IS_DENSE", std::has_single_bit(row_length))
                       .param("row_length", row_length)
                       .param("levels", levels),
                   {job.count, (network.size() >> levels) * row_length});
}

} // namespace upsweep::core
