// Radix selection, for a large k and for the n-th element. top_k/parts/bracket.wgsl has the method.

#include <algorithm>
#include <bit>

#include "primitives/algebra.hpp"
#include "primitives/top_k_steps.hpp"

namespace upsweep::core {
namespace {

// As top_k/parts/chunk.wgsl stores one.
constexpr std::uint32_t bracket_bytes = 32;

} // namespace

std::uint32_t TopKSteps::radix_threads(const Rows& rows) const {
  return std::clamp(std::bit_ceil(rows.width) / rows.batch(), least_threads,
                    planner_.threads(policy_.streaming_threads));
}

std::uint32_t TopKSteps::bins(const Rows& rows) const {
  return std::min(policy_.top_k_bins, radix_threads(rows) * 4);
}

Launch TopKSteps::radix_launch(std::string_view kernel, const Rows& rows, const Rows& out) const {
  return launch(cat("radix/", kernel), radix_threads(rows), rows, out, batch_vectors)
      .with(word_sum().shader)
      .constant("BINS_PER_THREAD", bins(rows) / radix_threads(rows))
      .constant("BIN_BITS", bits_for(bins(rows)))
      .flag("FINDS_NTH", out.is_callers)
      .param("room", out.width);
}

void TopKSteps::select(const Rows& rows, const Rows& out) {
  const std::uint32_t resident = policy_.resident_threads / radix_threads(rows);
  if (rows.width <= policy_.top_k_lone_row ||
      rows_.capacity * policy_.top_k_least_chunks > resident) {
    return planner_.dispatch("select", radix_launch("select", rows, out), {rows_});
  }

  const Planner::Scope scope{planner_, "select"};
  const std::uint32_t tiles = ceil_div(rows.width, radix_threads(rows) * rows.batch());
  const std::uint32_t chunks = std::min(tiles, resident / rows_.capacity);
  // Each sampling thread draws so many keys that the worst of the threads' bests is most likely
  // past the k-th key.
  const std::uint32_t samples =
      is_long(rows) && !out.is_callers
          ? std::min(policy_.top_k_sampled_results * rows.width / k_, rows.batch())
          : 0;
  const std::uint32_t turns = rows.key.digits(bits_for(bins(rows))) + (samples != 0 ? 1 : 0);
  // Scratch must not shrink as the count grows, so it is sized by a bound on the workgroups.
  const std::uint32_t most_groups = std::min(rows_.capacity * tiles, resident);
  const Array brackets = planner_.scratch(bracket_bytes, most_groups);
  const Array sums = planner_.scratch(4, most_groups * (bins(rows) + 1));
  const Array totals = planner_.scratch(4, rows_.capacity * turns * (bins(rows) + 1));
  const auto step = [&](std::string_view kernel, std::uint32_t turn, const Rows& to) {
    return radix_launch(kernel, rows, to)
        .write("brackets", brackets)
        .param("chunks", chunks)
        .param("turns", turns)
        .param("turn", turn);
  };
  const Rows nowhere{.width = out.width};
  const Grid by_chunks{rows_.times(chunks)};
  planner_.dispatch("start",
                    step("start", 0, nowhere).write("totals", totals).param("samples", samples),
                    {rows_});
  for (std::uint32_t turn = 0; turn < turns; ++turn)
    planner_.dispatch("count",
                      step("count", turn, nowhere).atomic("totals", totals).write("sums", sums),
                      by_chunks);
  planner_.dispatch("take", step("take", turns, out).read("totals", totals).read("sums", sums),
                    by_chunks);
}

} // namespace upsweep::core
