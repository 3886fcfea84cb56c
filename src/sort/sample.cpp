#include "sort/sample.hpp"

#include <algorithm>

#include "sort/finish.hpp"

namespace upsweep::core {
namespace {

// Of sort/sample/ledger.wgsl.
constexpr std::uint32_t state_words = 4;
std::uint32_t piece_words(const SortJob& job) { return 7 + 2 * job.key.words(); }

struct Level {
  std::uint32_t ways = 0;
  std::uint32_t buckets = 0; ///< Where their records start in the ledger,
  std::uint32_t strips = 0;  ///< and the strips'.
  std::uint32_t tiles = 0;

  void attach(Launch& launch, std::string_view prefix) const {
    launch.param(cat(prefix, "ways"), ways)
        .param(cat(prefix, "buckets"), buckets)
        .param(cat(prefix, "strips"), strips)
        .param(cat(prefix, "tiles"), tiles);
  }
};

class SampleSort {
public:
  SampleSort(Planner& planner, const SortJob& job, const SampleShape& shape, const Array& state,
             const Array& home_keys)
      : planner_(planner), job_(job), shape_(shape), state_(state), home_keys_(home_keys) {
    const std::uint32_t n = job.count.capacity;
    const std::uint32_t last_buckets = shape.levels.size() == 2 ? shape.levels[0].radix() : 1;
    // Any two neighbouring packs have more keys than fit in one. After two levels, they are much
    // fuller.
    usual_keys_ = shape.pack.size() * (last_buckets == 1 ? 50 : planner.policy().pack_fill) / 100;
    const std::uint32_t pieces = ceil_div(n, std::min(usual_keys_, shape.levels.back().size()));
    std::uint32_t words = (pieces + last_buckets) * piece_words(job);
    std::uint32_t buckets = 1;
    for (const SortTile& split : shape.levels) {
      Level level{.ways = split.radix(), .buckets = words};
      level.strips = level.buckets + buckets * (3 + 4 * (level.ways + 1));
      level.tiles = ceil_div(n, split.size()) + buckets - 1;
      words = level.strips + (level.ways + 1) * level.tiles;
      buckets = level.ways;
      levels_.push_back(level);
    }
    // In the order of the fallback's scratch, so that the two share their buffers.
    declined_ = planner.scratch(4, 4, usage::uniform);
    spare_keys_ = planner.scratch(job.key.words() * 4, n);
    if (!home_keys && levels_.size() == 2) home_keys_ = planner.scratch(job.key.words() * 4, n);
    if (job.values.out) spare_values_ = planner.scratch(job.values.out.words() * 4, n);
    ledger_ = planner.scratch(4, words);
  }

  void plan() {
    SortStream keys{job_.keys.in};
    SortStream values{job_.values.in};
    for (std::uint32_t index = 0; index < levels_.size(); ++index) {
      const Planner::Scope scope{planner_, cat("level ", index)};
      const bool is_last = index + 1 == levels_.size();
      keys.out = is_last ? spare_keys_ : home_keys_;
      values.out = is_last ? spare_values_ : job_.values.out;
      plan_draw(index, keys.in);
      plan_split(index, keys, values);
      keys.in = keys.out;
      values.in = values.out;
    }
    plan_finish();
  }

private:
  std::uint32_t buckets(std::uint32_t level) const { return level == 0 ? 1 : levels_[0].ways; }

  // A workgroup for each tile, and one more for each bucket.
  Grid grid(std::uint32_t tile, std::uint32_t buckets) const {
    const Extent tiles = job_.count.tiles(tile);
    if (buckets == 1) return {job_.count, tile};
    const std::uint32_t most = tiles.capacity + buckets - 1;
    return {tiles.times(2), 1, std::min(2 * buckets, most), most};
  }

  // Level `index` follows the last one. The finish is a level past the end.
  Launch& attach(Launch& launch, std::uint32_t index) const {
    (index < levels_.size() ? levels_[index] : Level{}).attach(launch, "");
    (index > 0 ? levels_[index - 1] : Level{}).attach(launch, "last_");
    return launch.flag("GATHERS", index > 0).atomic("ledger", ledger_).atomic("state", state_);
  }

  // The first level has only one sample, so that may as well be large. The second inherits its
  // luck.
  void plan_draw(std::uint32_t index, const Array& keys) {
    const std::uint32_t ways = levels_[index].ways;
    const std::uint32_t factor = index == 0 ? 1U << levels_.size() : 1;
    const std::uint32_t samples =
        std::min(shape_.most_samples, ways * planner_.policy().samples_per_way * factor);
    // Only a long OneSweep leaves out passes.
    const bool may_decline = !job_.is_half_in_place() && shape_.is_long;
    Launch launch = ranking_launch(planner_.target(), "sort/sample/draw", job_.key,
                                   sample_tile(planner_, samples, ways), keys);
    // The largest sample takes long to compile, and is as quick with its inner loops rolled.
    if (samples == shape_.most_samples) launch.flag("COSTLY");
    attach(launch, index)
        .constant("PACK_KEYS", shape_.pack.size())
        .constant("SPLIT_TILE", shape_.levels[index].size())
        .write("declined", index == 0 ? declined_ : Array{})
        .param("may_decline", may_decline ? 1 : 0)
        .param("samples", samples)
        .param("largest_bucket", ways * (shape_.pack.size() / 2));
    planner_.dispatch("sample", std::move(launch), {job_.count, 1, buckets(index), buckets(index)});
  }

  void plan_split(std::uint32_t index, const SortStream& keys, const SortStream& values) {
    const SortTile& split = shape_.levels[index];
    Launch launch = split.rank_launch(planner_, "sort/sample/split", job_.key, keys, values);
    attach(launch, index)
        .choose("sort/rank", split.ranks_by_atomics() ? "atomic" : "exact")
        .choose("sort/token", "position")
        .flag("FULL_TILES", false)
        .constant("ITEM_QUADS", ceil_div(split.route.items, 4))
        .constant("STAGING_WORDS", split_words(planner_.target(), split))
        .uniform("declined", declined_, "vec4u")
        .flag("KEYS_ALONE", job_.has_bare_keys())
        .param("in_place",
               same_place(keys.in, keys.out) || same_place(values.in, values.out) ? 1 : 0);
    planner_.dispatch("split", std::move(launch), grid(split.size(), buckets(index)));
  }

  void plan_finish() {
    const auto index = static_cast<std::uint32_t>(levels_.size());
    const std::uint32_t last_buckets = buckets(index - 1);
    Launch pack{"sort/sample/pack", std::max(levels_.back().ways, least_threads)};
    job_.key.attach_for_sorting(attach(pack, index));
    planner_.dispatch(
        "pack", pack.constant("PACK_KEYS", shape_.pack.size()).param("usual_keys", usual_keys_),
        {job_.count, 1, last_buckets, last_buckets});

    Launch finish = finish_launch(planner_.target(), "listed", job_.key, shape_.pack,
                                  {spare_keys_, job_.keys.out}, {spare_values_, job_.values.out});
    planner_.dispatch("finish", attach(finish, index), grid(usual_keys_, last_buckets));
  }

  Planner& planner_;
  const SortJob& job_;
  const SampleShape& shape_;
  Array state_;
  Array home_keys_; ///< The first of two levels writes here, and to the values' output.
  Array declined_;
  Array spare_keys_;
  Array spare_values_;
  Array ledger_;
  std::vector<Level> levels_;
  std::uint32_t usual_keys_ = 0; ///< The finish has a workgroup for so many.
};

} // namespace

void plan_sample_sort(Planner& planner, const SortJob& job, const SampleShape& shape) {
  const Array state = planner.scratch(4, state_words);
  // The first of two levels reorders what is in place, and leaves equal keys in order. If that is
  // only the keys or only the values, the fallback must start from that level's output.
  SortJob fallback = job;
  fallback.generate = {};
  if (shape.levels.size() == 2 && job.is_half_in_place()) {
    const Array home =
        job.keys.out ? job.keys.out : planner.scratch(job.key.words() * 4, job.count.capacity);
    fallback.keys = {home, home};
    fallback.values.in = job.values.out;
  }
  {
    const Planner::Scope scope{planner, "sample sort"};
    SampleSort{planner, job, shape, state, fallback.keys.out}.plan();
  }
  const Planner::Scope scope{planner, "fallback"};
  fallback.count = planner.gpu_extent(state.slice(0, 1), job.count.capacity);
  fallback.algorithm = Algorithm::onesweep;
  plan_sort(planner, fallback);
}

} // namespace upsweep::core
