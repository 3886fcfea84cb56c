#include "sort/passes.hpp"

#include "primitives/copy.hpp"
#include "primitives/scan.hpp"

namespace upsweep::core {
namespace {

// Where an array is before each pass and after the last. No pass may write what it reads, since a
// fallback reads other tiles' keys.
std::vector<Array> plan_places(Planner& planner, const SortStream& stream, std::uint32_t passes,
                               const Extent& count) {
  std::vector<Array> places(passes + 1);
  if (!stream.in && !stream.out) return places;
  const std::uint32_t bytes = (stream.in ? stream.in : stream.out).words() * 4;
  const bool in_place = same_place(stream.in, stream.out);
  // Words may be copied there by whole vectors.
  const std::uint32_t length = round_up(count.capacity, bytes == 4 ? 4 : 1);
  const Array spare = passes > 1 || in_place ? planner.scratch(bytes, length) : Array{};
  const Array home =
      !stream.out && passes > 2 ? planner.scratch(bytes, count.capacity) : stream.out;
  for (std::uint32_t pass = 1; pass < passes; ++pass)
    places[pass] = (passes - pass) % 2 == 1 ? spare : home;
  places.front() = in_place && passes % 2 == 1 ? spare : stream.in;
  places.back() = stream.out;
  return places;
}

} // namespace

Passes::Passes(Planner& planner, const SortJob& sorted, const SortTile& shape, const Array& listed)
    : job(sorted), tile(shape), spans(listed), count(job.key.digits(tile.digit_bits)),
      tiles(job.count.tiles(tile.size())),
      is_long(tiles.capacity >= planner.policy().long_sort_tiles && !spans),
      index_bits(32 - 1 - (job.key.bits.end - job.key.bits.begin - 1) % tile.digit_bits),
      packs(!job.keys.out && !job.values.in && count > 1 && job.keys.in.words() == 1 &&
            job.count.capacity <= 1U << index_bits && tile.route.algorithm != Algorithm::hybrid),
      keys(plan_places(planner, job.keys, count - (packs ? 1 : 0), job.count)),
      values(plan_places(planner, job.values, count, job.count)) {
  // OneSweep reads the keys to count them anyway.
  const bool sweeps = tile.route.algorithm == Algorithm::onesweep && !spans;
  if (sweeps && !job.generate && job.keys.in.words() == 1 && !same_place(job.keys.in, keys[0])) {
    job.generate = [given = job.keys.in, kept = keys[0]](Launch& launch) {
      launch.read("keys", given, 4)
          .write("kept", kept, 4)
          .shader.include("tile/computed_keys.wgsl");
    };
  } else {
    plan_copy(planner, "copy keys", job.keys.in, keys[0], job.count);
  }
  if (job.values.in) plan_copy(planner, "copy values", job.values.in, values[0], job.count);
  if (std::uint64_t{tiles.capacity} * (spans ? count + 2 : 3) * tile.radix() > max_count) {
    planner.refuse(Error{ErrorCode::limit_exceeded, cat("routes: tiles of ", tile.size(),
                                                        " keys are too small for this count")});
  }
}

Pass Passes::pass(std::uint32_t index) const {
  Pass pass{
      .key = job.key, .spans = spans, .index = index, .passes = count, .index_bits = index_bits};
  if (packs && index + 1 == count) {
    // The packed indices are the keys now.
    pass.key = {Type::u32, Order::ascending, {index_bits, 32}};
    pass.keys = {values[index], values[index + 1]};
    pass.first_digit = index;
    pass.written_bits = index_bits;
  } else {
    pass.keys = {keys[index], keys[index + 1]};
    pass.values = {values[index], values[index + 1]};
  }

  const auto& [values_in, values_out] = pass.values;
  pass.movement = job.has_bare_words()
                      ? Movement{"key", "in_tokens", "none"}
                      : Movement{packs && index + 2 == count ? "packed" : "position",
                                 pass.keys.out ? "staged" : "dropped",
                                 !values_out              ? "none"
                                 : !values_in             ? "index"
                                 : values_in.words() == 1 ? "word"
                                                          : "wide"};
  const bool full_tiles = is_long && tile.ranks_by_atomics();
  pass.strategy = {.rank = tile.ranks_by_atomics() ? "atomic" : "exact",
                   .span = spans ? "listed" : "whole",
                   .schedule = "fixed",
                   .full_tiles = full_tiles,
                   .prefetches = full_tiles && tile.route.look_ahead != 0 &&
                                 (values_in ? values_in : pass.keys.in).stride == 4};
  return pass;
}

void plan_reduce_then_scan(Planner& planner, const Passes& passes) {
  const SortTile& tile = passes.tile;
  const Extent counts = passes.tiles.times(tile.radix());
  const Array spine = planner.scratch(4, counts.capacity);
  for (std::uint32_t index = 0; index < passes.count; ++index) {
    const Planner::Scope scope{planner, cat("pass ", index)};
    Pass pass = passes.pass(index);
    pass.strategy.prefix = "spine";
    pass.prefixes = spine;
    planner.dispatch("count",
                     tile.digit_launch("sort/count", pass.key, tile.route.threads)
                         .constant("TILE", tile.size())
                         .read("keys_in", pass.keys.in, 1)
                         .write("spine", spine)
                         .param("digit", index - pass.first_digit),
                     passes.grid());
    {
      const Planner::Scope spine_scope{planner, "spine"};
      plan_scan(planner, {word_sum(), spine, counts}, {spine, {}, true});
    }
    plan_pass(planner, "scatter", tile, pass, passes.grid());
  }
}

} // namespace upsweep::core
