// Top-k has three methods. The first two rank the best keys of groups, as the delegates of Gaihre
// and others ("Dr. Top-k", 2021) are, for a limit that few more than k keys meet.
//
// - A small k is picked from tiles in registers, again and again until one tile is left.
// - A long row is sieved, in one read.
// - A large k takes a radix selection, and a sort of what that leaves.
//
// The n-th element is a radix selection that takes only the last key. Both sort short rows instead.

#include "primitives/top_k.hpp"

#include <algorithm>
#include <bit>

#include "primitives/algebra.hpp"
#include "sort/network.hpp"

namespace upsweep::core {
namespace {

// Of keys, that a thread holds at once.
constexpr std::uint32_t batch_vectors = 4;
// top_k/sieve/fold.wgsl joins no more.
constexpr std::uint32_t most_parts = 256;
// As top_k/parts/chunk.wgsl stores one.
constexpr std::uint32_t bracket_bytes = 32;

/// What top_k/parts/rows.wgsl reads and writes.
struct Rows {
  KeyOrder key;
  std::uint32_t width = 0;
  Array keys;
  Array columns;
  bool is_callers = false;  ///< Then the last row may be short. A step's own rows are padded.
  bool is_computed = false; ///< By the job's snippet.

  std::uint32_t words() const { return ceil_div(size_of(key.type), 4); }
  std::uint32_t vector() const { return 4 / words(); }
  std::uint32_t batch() const { return batch_vectors * vector(); }
};

class Steps {
public:
  Steps(Planner& planner, const TopKJob& job)
      : planner_(planner), policy_(planner.policy()), job_(job), k_(job.k),
        rows_(job.count.tiles(job.row_length)) {}

  void plan_top_k() {
    Rows rows = input();
    const Rows results = output();
    if (sieves(rows)) return sieve(rows, results);
    if (picks(rows)) return pick(rows, results);
    // A long selection that may keep a few keys too many is done a pass or two sooner.
    const std::uint32_t spare = k_ / policy_.top_k_spare_share + policy_.top_k_spare_keys;
    const std::uint32_t room = is_long(rows) ? k_ + spare : k_;
    if (rows.width > policy_.top_k_sorted_row && room <= rows.width / 2) {
      const Rows selected = scratch_rows(rows.key, room);
      select(rows, selected);
      rows = selected;
    }
    sort(rows, results);
  }

  void plan_nth_element() {
    if (job_.row_length <= policy_.top_k_sorted_row) return sort(input(), output());
    select(input(), output());
  }

private:
  Rows input() const {
    return {job_.key, job_.row_length, job_.keys, {}, true, job_.computed.has_value()};
  }
  Rows output() const { return {job_.key, k_, job_.output_keys, job_.output_indices, true}; }

  // A thread loads so many `vectors` of keys at once, or else single keys.
  Launch launch(std::string_view kernel, std::uint32_t threads, const Rows& in, const Rows& out,
                std::uint32_t vectors = 0) const {
    const std::uint32_t vector = vectors != 0 ? in.vector() : 1;
    Launch launch{cat("top_k/", kernel), threads};
    in.key.attach_for_sorting(launch);
    if (in.is_computed) {
      job_.computed->attach(launch, vector);
    } else {
      launch.read("keys", in.keys, vector);
    }
    return launch.flag("WIDE_KEYS", in.words() == 2)
        .constant("VECTOR", vector)
        .constant("ROWS", vectors)
        .constant("BATCH", vectors * vector)
        .uniform("elements", planner_.value_of(job_.count), "u32")
        .read("columns", in.columns)
        .read("gpu_k", out.is_callers ? job_.gpu_k : Array{})
        .read("gpu_n", job_.gpu_n)
        .write("list", {})
        .write("output", out.keys, 1)
        .write("output_columns", out.columns)
        .param("row_length", job_.row_length)
        .param("width", in.width)
        .param("is_padded", in.is_callers ? 0 : 1)
        .param("is_last", out.is_callers ? 1 : 0)
        .param("n", job_.n)
        .param("k", k_);
  }

  // Narrow keys take a word each.
  Array scratch_keys(std::uint32_t count) {
    return planner_.scratch(std::max(size_of(job_.key.type), 4U), count);
  }

  Rows scratch_rows(const KeyOrder& key, std::uint32_t width) {
    const std::uint32_t count = rows_.capacity * width;
    return {key, width, scratch_keys(count), planner_.scratch(4, count)};
  }

  std::uint32_t pick_threads() const { return planner_.threads(policy_.top_k_pick_threads); }

  // Ranking takes time with the square of k.
  bool picks(const Rows& rows) const {
    return k_ <= std::min(policy_.top_k_most_picked, pick_threads() / 2) &&
           k_ * policy_.top_k_keys_per_pick <= rows.width &&
           k_ * k_ <= std::uint64_t{rows.width} * policy_.top_k_pick_pairs;
  }

  void pick(const Rows& rows, const Rows& out) {
    const std::uint32_t tile = std::min(std::bit_ceil(rows.width), pick_threads() * rows.batch());
    // Tiles are cut to fit the caller's rows, whose length seldom changes. Other lengths follow the
    // count, and would need many kernels.
    const bool fits = rows.is_callers && rows_.capacity > 1;
    const std::uint32_t tiles = (rows.width + (fits ? tile / 2 : tile - 1)) / tile;
    const bool is_short = rows_.capacity * rows.width <= policy_.top_k_short_pick;
    // A short call is done sooner if each thread has less to do.
    const std::uint32_t items = is_short ? rows.vector() : rows.batch();
    // The entries of more threads would not fit in 16 KiB.
    const std::uint32_t most_threads = planner_.threads(1024 / rows.words());
    const std::uint32_t least_team = std::min(tile, 2 * std::bit_ceil(k_));
    const std::uint32_t team = std::clamp(tile / items, least_team, most_threads);
    const std::uint32_t threads = std::max(team, pick_threads());
    const std::uint32_t list = std::max(team, least_team * policy_.top_k_list_slots);
    const Rows picked = tiles == 1 ? out : scratch_rows(rows.key, tiles * k_);
    planner_.dispatch(
        "pick",
        launch("pick", threads, rows, picked)
            .constant("TEAM", team)
            .constant("ITEMS", fits ? ceil_div(rows.width, tiles * team) : tile / team)
            .constant("FOLD", std::min(team / least_team, policy_.top_k_pick_fold))
            .constant("LIST", list)
            .constant("STEP",
                      std::min(least_team, std::clamp(least_team / 4, 2U, policy_.top_k_pick_step)))
            .param("tiles", tiles),
        {rows_.times(tiles), threads / team});
    if (tiles > 1) pick(picked, out);
  }

  bool sieves(const Rows& rows) const {
    const std::uint32_t pairs = std::max(rows.width / policy_.top_k_keys_per_pair,
                                         policy_.top_k_sieve_pairs / rows_.capacity);
    return rows.width >= policy_.top_k_sieved_row && k_ <= rows.width / rows.batch() &&
           std::uint64_t{k_} * k_ <= pairs &&
           (job_.count.capacity >= policy_.top_k_sieved_keys || !picks(rows));
  }

  // See top_k/parts/strands.wgsl. Its numbers are powers of two.
  void sieve(const Rows& rows, const Rows& out) {
    const Planner::Scope scope{planner_, "sieve"};
    const std::uint32_t threads = planner_.threads(std::min(policy_.threads, most_parts));
    const std::uint32_t resident = std::bit_floor(policy_.resident_threads);
    const std::uint32_t vectors = std::bit_ceil(rows.width) / rows.vector();
    // Enough for one long row to fill the GPU.
    const std::uint32_t strands =
        std::max({2 * std::bit_ceil(k_), policy_.top_k_least_strands,
                  std::min(resident / threads, vectors / (batch_vectors * threads))});
    const std::uint32_t stripes = std::max(vectors / strands, batch_vectors);
    // More parts leave less to read again, and more to fold.
    const std::uint32_t most = std::min(threads, stripes / batch_vectors);
    const std::uint32_t least = std::min(most, 1U << bits_for(stripes) / 2);
    const std::uint32_t all_parts = policy_.top_k_parts_per_thread * resident;
    const std::uint32_t parts =
        std::clamp(all_parts / strands / std::bit_ceil(rows_.capacity), least, most);
    const std::uint32_t rankers = std::clamp(
        std::max(strands / policy_.top_k_strands_per_ranker, threads / strands), 1U, threads);
    // Sorted keys meet the limit by whole vectors.
    const std::uint32_t room = std::max(strands, policy_.top_k_least_listed) * rows.vector() *
                               policy_.top_k_list_slots / 2;

    const auto entries = [&](std::uint32_t count) {
      return planner_.scratch(rows.words() * 4 + 4, count);
    };
    const std::uint32_t all_strands = rows_.capacity * strands;
    // Unlike the number of parts, this never shrinks as the count grows.
    const Array part_bests =
        entries(std::clamp(all_parts, all_strands * least, all_strands * most));
    const Array strand_bests = entries(all_strands);
    const Array limits = entries(rows_.capacity);
    const Array list = entries(rows_.capacity * room);
    const Array lengths = planner_.scratch(4, rows_.capacity);
    const auto step = [&](std::string_view kernel, std::uint32_t in_batch, const Rows& to = {}) {
      return launch(cat("sieve/", kernel), threads, rows, to, in_batch)
          .constant("ROWS_IN_PART", batch_vectors)
          .param("strands", strands)
          .param("parts", parts)
          .param("rankers", rankers)
          .param("room", room);
    };
    const Grid by_parts{rows_.times(strands * parts), threads};
    const Grid by_rankers{rows_.times(strands), threads / rankers};
    planner_.dispatch("read", step("read", batch_vectors).write("parts", part_bests, 1), by_parts);
    planner_.dispatch(
        "fold", step("fold", 1).read("parts", part_bests, 1).write("strands", strand_bests, 1),
        by_parts);
    planner_.dispatch("limit",
                      step("limit", 2)
                          .read("ranked", strand_bests, 1)
                          .write("limits", limits, 1)
                          .write("lengths", lengths),
                      by_rankers);
    planner_.dispatch("list",
                      step("list", 1)
                          .read("parts", part_bests, 1)
                          .read("limits", limits, 1)
                          .write("list", list, 1)
                          .atomic("lengths", lengths),
                      by_parts);
    planner_.dispatch("overflow",
                      radix_launch("select", rows, {.width = room})
                          .write("list", list, 1)
                          .read("lengths", lengths),
                      {rows_});
    planner_.dispatch("results",
                      step("results", 2, out).read("ranked", list, 1).read("lengths", lengths),
                      by_rankers);
  }

  bool is_long(const Rows& rows) const { return rows.width >= policy_.top_k_long_row; }

  std::uint32_t radix_threads(const Rows& rows) const {
    return std::clamp(std::bit_ceil(rows.width) / rows.batch(), least_threads,
                      planner_.threads(policy_.streaming_threads));
  }

  std::uint32_t bins(const Rows& rows) const {
    return std::min(policy_.top_k_bins, radix_threads(rows) * 4);
  }

  Launch radix_launch(std::string_view kernel, const Rows& rows, const Rows& out) const {
    return launch(cat("radix/", kernel), radix_threads(rows), rows, out, batch_vectors)
        .with(word_sum().shader)
        .constant("BINS_PER_THREAD", bins(rows) / radix_threads(rows))
        .constant("BIN_BITS", bits_for(bins(rows)))
        .flag("FINDS_NTH", out.is_callers)
        .param("room", out.width);
  }

  // Leaves the k best keys, and maybe others up to the width of `out`, in the order they had. If
  // `out` is the caller's, it gets only the n-th.
  void select(const Rows& rows, const Rows& out) {
    const std::uint32_t resident = policy_.resident_threads / radix_threads(rows);
    if (rows.width <= policy_.top_k_lone_row ||
        rows_.capacity * policy_.top_k_least_chunks > resident) {
      return planner_.dispatch("select", radix_launch("select", rows, out), {rows_});
    }

    const Planner::Scope scope{planner_, "select"};
    const std::uint32_t tiles = ceil_div(rows.width, radix_threads(rows) * rows.batch());
    const std::uint32_t chunks = std::min(tiles, resident / rows_.capacity);
    // So many that the worst of the threads' best samples is most likely past the k-th key.
    const std::uint32_t samples =
        is_long(rows) && !out.is_callers
            ? std::min(policy_.top_k_sampled_results * rows.width / k_, rows.batch())
            : 0;
    const std::uint32_t turns = rows.key.digits(bits_for(bins(rows))) + (samples != 0 ? 1 : 0);
    // Unlike the number of workgroups, this never shrinks as the count grows.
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

  // The sort is stable, so padding still loses every tie.
  void sort(const Rows& rows, const Rows& out) {
    const Network network = choose_network(planner_, rows.key, rows.width);
    if (rows.width <= std::min(network.size(), policy_.short_row_bytes / network.token_bytes)) {
      const std::uint32_t levels = bits_for(rows.width);
      Launch first = launch("network", network.threads, rows, out);
      network.attach(first).constant("KEYS_IN_WORDS", rows.words()).param("levels", levels);
      return planner_.dispatch("network", std::move(first), {rows_, network.size() >> levels});
    }
    const Extent count = rows.is_callers ? job_.count : rows_.times(rows.width);
    Rows sorted = rows;
    sorted.is_computed = false;
    if (rows.is_callers) {
      sorted.keys = scratch_keys(count.capacity);
      sorted.columns = planner_.scratch(4, count.capacity);
    }
    if (rows.is_computed) job_.computed->plan_write(planner_, sorted.keys, count);
    const SortStream keys{rows.is_computed ? sorted.keys : rows.keys, sorted.keys};
    plan_segmented_sort(planner_, {rows.key, count, keys, {rows.columns, sorted.columns}},
                        rows_of(count, rows.width));
    planner_.dispatch("results", launch("results", planner_.threads(), sorted, out),
                      {rows_.times(k_), planner_.threads()});
  }

  Planner& planner_;
  const Policy& policy_;
  const TopKJob& job_;
  std::uint32_t k_;
  Extent rows_;
};

} // namespace

void plan_top_k(Planner& planner, const TopKJob& job) {
  const Planner::Scope scope{planner, "top-k"};
  Steps{planner, job}.plan_top_k();
}

void plan_nth_element(Planner& planner, const TopKJob& job) {
  const Planner::Scope scope{planner, "n-th"};
  Steps{planner, job}.plan_nth_element();
}

} // namespace upsweep::core
