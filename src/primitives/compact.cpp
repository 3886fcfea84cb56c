// Select, partition, unique and run-length encoding: one compaction, with different tests.

#include <algorithm>
#include <bit>

#include "primitives/copy.hpp"
#include "primitives/implementation.hpp"
#include "primitives/key_order.hpp"
#include "primitives/scan.hpp"
#include "primitives/visit.hpp"

namespace upsweep::core {
namespace {

// A word has a bit for each row of tile/flags.
constexpr std::uint32_t max_rows = 32;
// Of workgroup memory for each thread, in tile/votes/table.wgsl.
constexpr std::uint32_t table_words = 5;

struct Compaction {
  Extent count;
  Array elements;
  Array payload;
  Attachment test; ///< A module of tile/keep, and what it needs.
  Array output;
  Array output_payload;
  Array output_indices;
  Array output_lengths;
  Array output_offsets;
  Array output_count;
  bool partition = false;
  bool packs = false; ///< Whether kernels/compact_narrow.wgsl serves it.
};

// A thread has at least two vectors, of a word each.
std::uint32_t packed_rows(const Policy& policy, const Route& route, const Array& output) {
  const std::uint32_t rows = std::min(route.items, policy.packed_select_bytes / output.bytes);
  return std::bit_floor(std::clamp(rows, 8U, max_rows));
}

void add_vectors(Launch& launch, const Compaction& job, std::uint32_t rows) {
  const std::uint32_t bytes = job.output.bytes; // A copy of the elements has a word for each.
  const std::uint32_t vector = std::min(rows / 2, 16 / bytes);
  launch.choose("tile/flags", "vectors")
      .constant("VECTOR", vector)
      .constant("VECTORS", rows / vector)
      .constant("VECTOR_PAIRS", rows / vector / 2)
      .constant("VECTOR_WORDS", vector * bytes / 4)
      .constant("TO_A_WORD", 4 / bytes)
      .read("keys", job.elements, vector);
}

// The number of run heads, and the index of the last.
const Algebra& heads_and_last() {
  static const Algebra algebra = [] {
    Algebra pair = *Algebra::create(
        Type::u32, Op::add,
        Monoid{"vec2u", "return Value();", "return Value(a.x + b.x, max(a.y, b.y));"});
    pair.may_round = false;
    return pair;
  }();
  return algebra;
}

void plan_compaction(Planner& planner, Compaction job) {
  // A fallback reads other tiles' input, and any tile may overwrite an earlier one's.
  job.elements = copy_if_in_place(planner, job.elements, job.output, job.count);
  job.payload = copy_if_in_place(planner, job.payload, job.output_payload, job.count);

  // A partition needs the total before it can write.
  const Algebra& algebra = job.output_lengths ? heads_and_last() : word_sum();
  const Policy& policy = planner.policy();
  const bool has_ballots = planner.target().device().subgroups;
  const auto listed = [&](const Route& r) {
    return job.output_lengths && r.algorithm == Algorithm::single_pass
               ? r.threads * std::min(r.items, max_rows) * policy.listed_runs / 100
               : 0;
  };
  Route route = scan_route(
      planner, algebra, Workload::scan, job.count.capacity,
      job.partition ? Algorithm::hierarchical : Algorithm::automatic, [&](const Route& r) {
        if (job.packs)
          return r.threads * packed_rows(policy, r, job.output) * job.output.bytes / 4 + 1;
        return listed(r) + (has_ballots ? 0 : table_words * r.threads);
      });
  if (job.packs && route.algorithm == Algorithm::single_pass &&
      packed_rows(policy, route, job.output) < policy.packed_look_back_items) {
    route.algorithm = Algorithm::hierarchical;
    route.threads = std::min(route.threads, planner.threads()); // More tiles overlap on a core.
  }
  planner.describe({route.algorithm});
  const bool holds_payload =
      job.payload && job.payload.words() <= policy.payload_words_in_registers;
  const std::uint32_t words =
      (job.elements ? job.elements.words() : 1) + (holds_payload ? job.payload.words() : 0);
  const std::uint32_t rows = job.packs ? packed_rows(policy, route, job.output)
                                       : std::clamp(route.items / words, 1U, max_rows);
  const std::uint32_t tile = route.threads * rows;
  const Extent tiles = job.count.tiles(tile);
  const auto tile_launch = [&](std::string kernel) {
    Launch launch{std::move(kernel), route.threads};
    launch.with(algebra.shader)
        .constant("ROWS", rows)
        .choose("tile/votes", has_ballots ? "ballots" : "table")
        .flag("LENGTHS", static_cast<bool>(job.output_lengths));
    if (job.packs) {
      add_vectors(launch, job, rows);
    } else {
      launch.choose("tile/flags", "rows").read("keys", job.elements, 1);
    }
    job.test(launch);
    return launch;
  };

  const std::uint32_t n = job.count.capacity;
  Launch launch = tile_launch(job.packs ? "kernels/compact_narrow" : "kernels/compact");
  launch.choose("tile/prefix", "lone")
      .constant("LISTED", listed(route))
      .constant("BATCH", policy.gathers_in_flight)
      .flag("MONOTONE", false)
      .flag("PARTITION", job.partition)
      .flag("HOLDS_PAYLOAD", holds_payload)
      .read("payload", job.payload, 1)
      .write_bounded("output", job.output, n, job.packs ? 4 / job.output.bytes : 1)
      .write_bounded("output_payload", job.output_payload, n, holds_payload ? 1 : 0)
      .write_bounded("output_indices", job.output_indices, n)
      .write_bounded("output_lengths", job.output_lengths, n)
      .write_bounded("output_offsets", job.output_offsets, n + 1)
      .write("output_count", job.output_count);
  if (tiles.capacity > 1 && route.algorithm == Algorithm::single_pass) {
    add_look_back(planner, launch, algebra, route, tiles);
  } else if (tiles.capacity > 1 || job.partition) {
    // At least one tile runs, so that even no elements have a count. Its carry must be set.
    // A partition's total follows the carries, since a ninth binding is past the default limit.
    const std::uint32_t total_at = std::max(tiles.capacity, 1U);
    const Array sums = planner.scratch(algebra.sum_bytes(), total_at + 1);
    const Array carries = sums.slice(0, total_at);
    const Array total = job.partition ? sums.slice(total_at, 1) : Array{};
    planner.dispatch("count", tile_launch("kernels/compact_count").write("totals", carries),
                     {job.count, tile, 1});
    if (!job.partition && are_few(planner, route, tiles)) {
      add_totals(planner, launch, carries);
    } else {
      plan_scan(planner,
                {.algebra = algebra, .input = carries, .count = tiles, .input_is_sums = true},
                {carries, total, true});
      launch.choose("tile/prefix", "carried").read("carries", sums).param("total_at", total_at);
    }
  }
  planner.dispatch("compact", std::move(launch), {job.count, tile, 1});
}

// Runs the predicate in a kernel of its own, which leaves its buffers out of the compaction.
Array plan_flags(Planner& planner, const Compaction& job, const Shader& snippets,
                 const UserCode::Inputs& inputs) {
  const Array flags = planner.scratch(4, job.count.capacity);
  Launch launch{"kernels/predicate", planner.threads()};
  inputs.attach(launch.with(snippets).write("output", flags));
  const std::uint32_t chunk = add_visit(planner, launch, job.elements, !job.elements.narrow());
  planner.dispatch("predicate", std::move(launch), {job.count, chunk});
  return flags;
}

void plan_select(Planner& planner, const Shader& snippets, bool partition, const SelectArgs& args,
                 const CheckedCall& call) {
  const Planner::Scope scope{planner, partition ? "partition" : "select"};
  const UserCode::Inputs inputs = call[args.wgsl];
  Array flags = call[args.flags];
  Compaction job{.count = call.count(),
                 .elements = args.output || !flags ? call[args.input] : Array{},
                 .payload = args.output_payload ? call[args.payload] : Array{},
                 .test =
                     [&](Launch& launch) {
                       inputs.attach(launch.choose("tile/keep", "predicate").with(snippets));
                     },
                 .output = call[args.output],
                 .output_payload = call[args.output_payload],
                 .output_indices = call[args.output_indices],
                 .output_count = call[args.output_count],
                 .partition = partition};
  job.packs =
      job.output && job.output.narrow() && !job.payload && !job.output_indices && !partition;
  // The compaction has a buffer for each array, and one for the tiles' prefixes.
  std::size_t buffers = inputs.buffers.size() + 1;
  for (const Array& array : {job.elements, job.payload, job.output, job.output_payload,
                             job.output_indices, job.output_count})
    buffers += array ? 1 : 0;
  if (!flags && buffers > planner.target().device().max_storage_buffers)
    flags = plan_flags(planner, job, snippets, inputs);
  if (flags)
    job.test = [&](Launch& launch) { launch.choose("tile/keep", "flags").read("flags", flags); };
  plan_compaction(planner, job);
}

// Keeps the first key of each run.
template <class Args> Compaction run_heads(Type key, const Args& args, const CheckedCall& call) {
  return {
      .count = call.count(),
      .elements = call[args.keys],
      .test =
          [key](Launch& launch) { whole_key(key).attach(launch.choose("tile/keep", "run_heads")); },
      .output = call[args.output_keys],
      .output_count = call[args.output_count]};
}

} // namespace

Result<Implementation> implement(const SelectDescriptor& d) {
  if (const Status valid = check_payload("payload", d.payload); !valid) return valid.error();
  if (size_of(d.flag) > 4 || info(d.flag).kind == TypeKind::floating_point) {
    return Error{ErrorCode::invalid_argument, "flag: must be an integer type of at most 32 bits"};
  }
  UserCode user{d.wgsl};
  if (!d.predicate.empty() || !d.element.empty()) user.add_element("element", d.element, d.type);
  if (!d.predicate.empty())
    user.add_function("predicate", "predicate", {{"x", "Stored"}, {"i", "u32"}}, "bool",
                      d.predicate);
  if (!user.status()) return user.status().error();
  return planned_by<SelectArgs>(
      [snippets = user.shader(), partition = d.partition](Planner& planner, const SelectArgs& args,
                                                          const CheckedCall& call) {
        plan_select(planner, snippets, partition, args, call);
      },
      user.shader());
}

Result<Implementation> implement(const UniqueDescriptor& d) {
  return planned_by<UniqueArgs>(
      [d](Planner& planner, const UniqueArgs& args, const CheckedCall& call) {
        const Planner::Scope scope{planner, "unique"};
        Compaction job = run_heads(d.key, args, call);
        job.output_indices = call[args.output_indices];
        job.output_offsets = call[args.output_offsets];
        plan_compaction(planner, job);
      });
}

Result<Implementation> implement(const RunLengthDescriptor& d) {
  return planned_by<RunLengthArgs>(
      [d](Planner& planner, const RunLengthArgs& args, const CheckedCall& call) {
        const Planner::Scope scope{planner, "run length"};
        Compaction job = run_heads(d.key, args, call);
        job.output_lengths = call[args.output_lengths];
        plan_compaction(planner, job);
      });
}

} // namespace upsweep::core
