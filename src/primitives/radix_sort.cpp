// Least-significant-digit radix sort: OneSweep, reduce-then-scan, or one workgroup.

#include "primitives/radix_sort.hpp"

#include <algorithm>
#include <bit>
#include <vector>

#include "core/routing.hpp"
#include "primitives/copy.hpp"
#include "primitives/scan.hpp"

namespace upsweep::core {
namespace {

// Positions and counters have 16 bits.
constexpr std::uint32_t max_tile = 65535;

// Enough to fill a large GPU; each costs one global atomic for every counter.
constexpr std::uint32_t max_offset_groups = 792;

// Past this many keys even a large GPU runs several tiles one after another.
constexpr std::uint32_t long_input = 1U << 22U;

// Where an array stands before each pass and after the last. No pass may write what it reads, since
// a fallback reads other tiles' keys.
std::vector<Array> plan_stops(Planner& planner, const SortStream& stream, std::uint32_t passes,
                              const Extent& count, std::string_view copy_label) {
  std::vector<Array> stops(passes + 1);
  if (!stream.in && !stream.out) return stops;
  const std::uint32_t bytes = (stream.in ? stream.in : stream.out).words() * 4;
  const bool in_place = same_place(stream.in, stream.out);
  const Array spare = passes > 1 || in_place ? planner.scratch(bytes, count.capacity) : Array{};
  const Array home =
      !stream.out && passes > 2 ? planner.scratch(bytes, count.capacity) : stream.out;
  for (std::uint32_t stop = 1; stop < passes; ++stop) {
    stops[stop] = (passes - stop) % 2 == 1 ? spare : home;
  }
  stops.front() = stream.in;
  stops.back() = stream.out;
  if (in_place && passes % 2 == 1) {
    plan_copy(planner, copy_label, stream.in, spare, count);
    stops.front() = spare;
  }
  return stops;
}

class SortPlanner {
public:
  SortPlanner(Planner& planner, const SortJob& job) : planner_(planner), job_(job) {
    const KeyOrder& key = job.key;
    const bool whole_words = (key.type == Type::u32 || key.type == Type::i32) &&
                             key.bits.begin == 0 && key.bits.end == 32;
    const Workload workload = size_of(key.type) == 8           ? Workload::sort_wide
                              : whole_words && !job.values.out ? Workload::sort_keys
                                                               : Workload::sort_pairs;
    const Target& target = planner.target();
    route_ = choose_route(target, workload, job.count.capacity, job.algorithm, [&](const Route& r) {
      if (r.threads * r.items > max_tile) return ~0U / 4;
      const std::uint32_t staging = r.threads * std::max(r.items, 9U);
      return staging + workgroup_scan_words(target, r.threads, 1) + 256 + 32;
    });
    key_is_token_ = workload == Workload::sort_keys && route_.algorithm != Algorithm::one_workgroup;
    // One thread looks after each value of a digit, so 128 threads take 7 bits.
    const auto widest = static_cast<std::uint32_t>(std::bit_width(route_.threads)) - 1;
    digit_bits_ = route_.algorithm == Algorithm::four_bit ? 4 : std::min(8U, widest);
    passes_ = key.digits(digit_bits_);
    tile_ = route_.threads * route_.items;
  }

  void plan() {
    planner_.describe({route_.algorithm, digit_bits_});
    if (route_.algorithm == Algorithm::one_workgroup) {
      return planner_.dispatch("one workgroup",
                               rank_launch("sort_block", job_.keys, job_.values)
                                   .flag("SORTS_AGAIN")
                                   .param("digits", passes_),
                               grid());
    }
    if (passes_ == 0) return plan_without_digits();
    keys_ = plan_stops(planner_, job_.keys, passes_, job_.count, "copy keys");
    values_ = plan_stops(planner_, job_.values, passes_, job_.count, "copy values");
    if (route_.algorithm == Algorithm::onesweep) {
      plan_onesweep();
    } else {
      plan_reduce_then_scan();
    }
  }

private:
  Grid grid() const { return {job_.count, tile_}; }
  // With 4-bit digits the exact way takes a single step, and atomics would collide.
  bool by_atomics() const { return !route_.exact_ranking && digit_bits_ > 4; }
  std::uint32_t radix() const { return 1U << digit_bits_; }

  // Ordering floats takes several instructions. If the keys are not wanted, the first pass does it
  // for all.
  bool holds_ordered(const Array& keys) const {
    return !job_.keys.out && keys && !same_place(keys, job_.keys.in) &&
           info(job_.key.type).kind == TypeKind::floating_point;
  }

  Launch key_launch(std::string kernel, const Array& keys, std::uint32_t run = 1) const {
    Launch launch{std::move(kernel), route_.threads};
    (holds_ordered(keys) ? job_.key.of_ordered() : job_.key).attach(launch, digit_bits_);
    launch.with(word_sum().shader).read("keys_in", keys, run);
    return launch;
  }

  Launch rank_launch(std::string kernel, const SortStream& keys, const SortStream& values) const {
    Launch launch = key_launch(std::move(kernel), keys.in);
    launch.constant("ITEMS", route_.items)
        .flag("KEY_IS_TOKEN", key_is_token_)
        .flag("WIDE_VALUES", values.in.words() > 1)
        .write("keys_out", keys.out, 1)
        .read("values_in", values.in)
        .write("values_out", values.out);
    if (by_atomics()) launch.atomic("memo", planner_.memo());
    return launch;
  }

  Launch pass_launch(std::uint32_t pass) const {
    const bool prefetches = route_.look_ahead != 0 && key_is_token_ && by_atomics();
    return rank_launch("sort_pass", {keys_[pass], keys_[pass + 1]},
                       {values_[pass], values_[pass + 1]})
        .flag("WRITES_ORDERED", pass == 0 && holds_ordered(keys_[1]))
        .constant("LOOK_AHEAD", route_.look_ahead)
        .constant("PREFETCHES", prefetches ? ceil_div(route_.items, 16) : 0)
        .flag("ONLY_FULL_TILES", job_.count.capacity > long_input)
        .param("digit", pass);
  }

  void plan_without_digits() {
    const SortStream& keys = job_.keys;
    const SortStream& values = job_.values;
    if (keys.out) plan_copy(planner_, "copy keys", keys.in, keys.out, job_.count);
    if (values.in) {
      plan_copy(planner_, "copy values", values.in, values.out, job_.count);
    } else if (values.out) {
      plan_fill(planner_, "indices", values.out, job_.count, 0, 1);
    }
  }

  void plan_onesweep() {
    // A row of offsets for each pass, then two sets of a row for each tile.
    const std::uint32_t tiles = job_.count.tiles(tile_).capacity;
    const auto rows = [&](std::uint32_t pass) { return passes_ + pass % 2 * tiles; };
    if (std::uint64_t{passes_ + 2 * tiles} * radix() > max_count) return refuse_small_tiles();
    const Array status = planner_.scratch(4, (passes_ + 2 * tiles) * radix());
    plan_fill(planner_, "clear", status, {passes_ * radix()});

    const std::uint32_t run = vector_run(keys_[0].bytes);
    const std::uint32_t load_rows = std::clamp(route_.items / run, 1U, 4U);
    // Copies of the counters avoid bank conflicts, but only long inputs repay clearing them.
    const std::uint32_t group = std::min(passes_, 4U);
    const std::uint32_t groups = ceil_div(passes_, group);
    const std::uint32_t spare_words =
        std::min(planner_.target().device().max_workgroup_bytes / 8, 4096U);
    const std::uint32_t copies =
        job_.count.capacity <= long_input
            ? 1
            : std::bit_floor(std::max(spare_words / (groups * group * radix()), 1U));
    planner_.dispatch("offsets",
                      key_launch("sort_offsets", keys_[0], run)
                          .constant("DIGITS", passes_)
                          .constant("GROUP", group)
                          .constant("GROUPS", groups)
                          .constant("COPIES", copies)
                          .constant("COUNTS_A_THREAD", ceil_div(passes_ * radix(), route_.threads))
                          .constant("RUN", run)
                          .constant("ROWS", load_rows)
                          .atomic("status", status)
                          .param("rows", rows(0))
                          .param("pass_tile", tile_),
                      {job_.count, route_.threads * load_rows * run, 0, max_offset_groups});
    for (std::uint32_t pass = 0; pass < passes_; ++pass) {
      planner_.dispatch(cat("pass ", pass),
                        pass_launch(pass)
                            .constant("WINDOW", route_.window)
                            .constant("MAX_SPINS", route_.spins)
                            .atomic("status", status)
                            .param("offsets_row", pass)
                            .param("rows", rows(pass))
                            .param("next_rows", rows(pass + 1)),
                        grid());
    }
  }

  void plan_reduce_then_scan() {
    const Extent tiles = job_.count.tiles(tile_);
    if (std::uint64_t{tiles.capacity} * radix() > max_count) return refuse_small_tiles();
    const Extent counts = tiles.times(radix());
    const Array spine = planner_.scratch(4, counts.capacity);
    for (std::uint32_t pass = 0; pass < passes_; ++pass) {
      const Planner::Scope scope{planner_, cat("pass ", pass)};
      planner_.dispatch("count",
                        key_launch("sort_count", keys_[pass])
                            .constant("TILE", tile_)
                            .write("spine", spine)
                            .param("digit", pass),
                        grid());
      {
        const Planner::Scope spine_scope{planner_, "spine"};
        plan_scan(planner_, {word_sum(), spine, counts}, {spine, {}, true});
      }
      planner_.dispatch("scatter", pass_launch(pass).read("spine", spine), grid());
    }
  }

  void refuse_small_tiles() {
    planner_.refuse(Error{ErrorCode::limit_exceeded,
                          cat("routes: tiles of ", tile_, " keys are too small for this count")});
  }

  Planner& planner_;
  const SortJob& job_;
  Route route_;
  bool key_is_token_ = false;
  std::uint32_t digit_bits_ = 0;
  std::uint32_t passes_ = 0;
  std::uint32_t tile_ = 0;
  std::vector<Array> keys_;
  std::vector<Array> values_;
};

} // namespace

void plan_sort(Planner& planner, const SortJob& job) {
  const Planner::Scope scope{planner, "sort"};
  SortPlanner{planner, job}.plan();
}

} // namespace upsweep::core
