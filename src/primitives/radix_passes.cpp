#include "primitives/radix_passes.hpp"

#include <algorithm>
#include <bit>

#include "primitives/scan.hpp"
#include "primitives/visit.hpp"

namespace upsweep::core {
namespace {

// With so many tiles even a large GPU runs several one after another, which hides a slow one.
constexpr std::uint32_t many_tiles = 300;

// Up to this capacity, a GPU count may well be too small for that.
constexpr std::uint32_t moderate_capacity = 1U << 23U;

// Counters that kernels/sort_offsets.wgsl may spend on copies, and still share a core.
constexpr std::uint32_t offset_counters = 4096;

// Workgroups that take tiles by ticket: enough for a large GPU, and few enough to end at once.
constexpr std::uint32_t ticket_takers = 264;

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

} // namespace

Passes::Passes(Planner& planner, const SortJob& job, const RadixTile& tile, const Array& spans)
    : planner_(planner), job_(job), tile_(tile), spans_(spans),
      passes_(job.key.digits(tile.digit_bits)), tiles_(job.count.tiles(tile.size())),
      is_long_(tiles_.capacity >= many_tiles && !spans &&
               (!job.count.gpu || job.count.capacity > moderate_capacity)),
      index_bits_(32 - 1 - (job.key.bits.end - job.key.bits.begin - 1) % tile.digit_bits),
      packs_(!job.keys.out && !job.values.in && passes_ > 1 && job.keys.in.words() == 1 &&
             job.count.capacity <= 1U << index_bits_ && tile.route.algorithm != Algorithm::hybrid),
      keys_(plan_stops(planner, job.keys, passes_ - (packs_ ? 1 : 0), job.count, "copy keys")),
      values_(plan_stops(planner, job.values, passes_, job.count, "copy values")) {
  if (std::uint64_t{tiles_.capacity} * (spans ? passes_ + 2 : 3) * tile.radix() > max_count) {
    planner.refuse(Error{ErrorCode::limit_exceeded, cat("routes: tiles of ", tile.size(),
                                                        " keys are too small for this count")});
  }
}

Grid Passes::grid() const {
  return spans_ ? Grid{tiles_.times(2)} : Grid{job_.count, tile_.size()};
}

// Ordering floats takes several instructions. If the keys are not wanted, the first pass does it
// for all.
bool Passes::orders_once() const {
  return !job_.keys.out && info(job_.key.type).kind == TypeKind::floating_point;
}

Passes::Source Passes::source(std::uint32_t pass) const {
  if (packs_ && pass + 1 == passes_) {
    return {{Type::u32, Order::ascending, {index_bits_, 32}}, 0, values_[pass], {}};
  }
  return {orders_once() && pass > 0 ? job_.key.of_ordered() : job_.key, pass, keys_[pass],
          values_[pass]};
}

Launch Passes::pass_launch(std::uint32_t pass) const {
  const std::uint32_t to = pass + 1;
  const Source in = source(pass);
  const bool packs = packs_ && to + 1 == passes_;
  const bool unpacks = packs_ && to == passes_;
  const bool only_full_tiles = is_long_ && tile_.by_atomics();
  const bool prefetches = tile_.route.look_ahead != 0 && only_full_tiles &&
                          (in.values ? in.values : in.keys).stride == 4;
  const bool needs_tokens =
      (!unpacks && !keys_[to]) || in.values.words() > 1 || (values_[to] && !in.values && !unpacks);
  return tile_
      .rank_launch(planner_, "sort_pass", in.key, {in.keys, unpacks ? values_[to] : keys_[to]},
                   {in.values, unpacks ? Array{} : values_[to]})
      .param("index_bits", index_bits_)
      .flag("PACKS_NEXT_DIGIT", packs)
      .flag("TOKEN_HAS_NEXT_DIGIT", packs && !in.values && tile_.by_atomics())
      .flag("UNPACKS_INDEX", unpacks)
      .param("key_digit", in.digit)
      .param("passes", passes_)
      .flag("KEY_IS_TOKEN", tile_.key_is_token)
      .flag("WRITES_ORDERED", orders_once() && pass == 0)
      .flag("DROPS_TOKENS", only_full_tiles && !needs_tokens && !tile_.key_is_token)
      .flag("ONLY_FULL_TILES", only_full_tiles)
      .constant("LOOK_AHEAD", prefetches ? tile_.route.look_ahead : 0)
      .constant("PREFETCHES", prefetches ? ceil_div(tile_.route.items, 16) : 0)
      .read("spans", spans_)
      .param("digit", pass);
}

void Passes::plan_reduce_then_scan() {
  const Extent counts = tiles_.times(tile_.radix());
  const Array spine = planner_.scratch(4, counts.capacity);
  for (std::uint32_t pass = 0; pass < passes_; ++pass) {
    const Planner::Scope scope{planner_, cat("pass ", pass)};
    const Source in = source(pass);
    planner_.dispatch("count",
                      tile_.digit_launch("sort_count", in.key, tile_.route.threads)
                          .constant("TILE", tile_.size())
                          .read("keys_in", in.keys, 1)
                          .write("spine", spine)
                          .param("digit", in.digit),
                      grid());
    {
      const Planner::Scope spine_scope{planner_, "spine"};
      plan_scan(planner_, {word_sum(), spine, counts}, {spine, {}, true});
    }
    planner_.dispatch("scatter", pass_launch(pass).read("spine", spine), grid());
  }
}

void Passes::plan_clear() {
  const Extent words = segments().times(head_rows() * tile_.radix());
  core::plan_clear(planner_, status(), words);
}

const Array& Passes::status() {
  if (!status_) status_ = planner_.scratch(4, rows(2) * tile_.radix());
  return status_;
}

void Passes::plan_offsets() {
  // Copies of the counters avoid bank conflicts, but only long inputs repay clearing them.
  const std::uint32_t group = std::min(passes_, 4U);
  const std::uint32_t groups = ceil_div(passes_, group);
  const std::uint32_t room =
      std::min(planner_.target().device().max_workgroup_bytes / 8, offset_counters);
  const std::uint32_t copies = is_long_ ? std::max(room / (groups * group * tile_.radix()), 1U) : 1;
  const std::uint32_t threads = is_long_ ? planner_.threads(1024) : tile_.route.threads;
  Launch launch = tile_.digit_launch("sort_offsets", job_.key, threads);
  const std::uint32_t chunk = job_.generate ? add_visit(launch, threads, job_.generate)
                                            : add_visit(launch, threads, keys_[0], !spans_);
  launch.constant("TILE", tile_.size())
      .constant("DIGITS", passes_)
      .flag("GLANCES", collects_keys())
      .constant("GROUP", group)
      .constant("GROUPS", groups)
      .constant("COPIES", std::bit_floor(copies))
      .constant("COUNTS_A_THREAD", ceil_div(passes_ * tile_.radix(), threads))
      .read("spans", spans_)
      .atomic("status", status_)
      .param("passes", passes_)
      .param("rows", rows(0));
  planner_.dispatch("offsets", std::move(launch),
                    spans_ ? grid() : visiting_grid(job_.count, chunk, threads));
}

bool Passes::may_skip() const {
  return is_long_ && !job_.count.gpu && !packs_ && passes_ >= 4 && tile_.digit_bits == 8;
}

bool Passes::collects_keys() const { return may_skip() && job_.keys.in.words() == 1; }

void Passes::plan_schedule(std::uint32_t group_bits, std::uint32_t early_passes) {
  schedule_ = planner_.scratch(4, 4, usage::uniform);
  early_passes_ = early_passes;
  planner_.dispatch("choose",
                    Launch{"sort_choose", tile_.radix()}
                        .constant("DIGITS", passes_)
                        .constant("EARLY_PASSES", early_passes)
                        .flag("HYBRID", early_passes != 0)
                        .flag("COLLECTS_KEYS", collects_keys())
                        .read("status", status_)
                        .write("schedule", schedule_)
                        .param("group_bits", group_bits),
                    {job_.count, 1, 1, 1});
}

void Passes::plan_onesweep_pass(std::uint32_t pass, bool is_early) {
  const bool in_reserve = !is_early && pass < early_passes_;
  Grid groups = grid();
  if (in_reserve) groups.max_groups = ticket_takers;
  planner_.dispatch(cat(in_reserve ? "reserve " : "pass ", pass),
                    pass_launch(pass)
                        .constant("WINDOW", tile_.route.window)
                        .constant("MAX_SPINS", tile_.route.spins)
                        .flag("TAKES_TICKETS", in_reserve)
                        .atomic("status", status_)
                        .uniform("schedule", schedule_, "vec4u")
                        .param("schedule_word", is_early ? 0 : 1)
                        .param("ticket_word", (passes_ + 1) * tile_.radix() + 1 + pass)
                        .param("rows", rows(pass % 2))
                        .param("next_rows", rows(1 - pass % 2)),
                    groups);
}

void Passes::plan_early_passes() {
  for (std::uint32_t pass = 0; pass < early_passes_; ++pass) plan_onesweep_pass(pass, true);
}

void Passes::plan_onesweep_passes() {
  for (std::uint32_t pass = 0; pass < passes_; ++pass) plan_onesweep_pass(pass, false);
}

} // namespace upsweep::core
