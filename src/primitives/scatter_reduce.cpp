// Scatter-reduce. Where the order of the operands cannot matter, atomics combine them; that
// includes f32 sums, which are made exact. Any other monoid takes a sort by bin, and a scan by key.

#include "primitives/scatter_reduce.hpp"

#include <algorithm>
#include <bit>

#include "primitives/buckets.hpp"
#include "primitives/copy.hpp"
#include "primitives/scan_by_key.hpp"
#include "sort/job.hpp"

namespace upsweep::core {
namespace {

// As scatter/parts/limbs.wgsl has them. A bin has one word more, for infinities.
constexpr std::uint32_t limbs = 11;

// What a descriptor chooses.
struct Combiner {
  Algebra lifts;            // From the input to Values.
  Algebra of_runs;          // Segmented, on those Values.
  std::string_view atomics; // A file of scatter/op, if one serves.

  bool needs_scratch() const { return atomics.empty() || atomics == "exact_sum"; }

  static Result<Combiner> create(Type type, Op op, const std::optional<Monoid>& monoid = {},
                                 const Transform& transform = {}, const SnippetScope& scope = {}) {
    if (!monoid && op >= Op::argmin) {
      return Error{ErrorCode::invalid_argument,
                   "op: cannot be argmin or argmax here; take the min or max of u64s that hold the "
                   "index in their low word"};
    }
    const Type result = widened(type);
    const auto lifts = Algebra::create(type, op, monoid, transform, scope);
    if (!lifts) return lifts.error();
    Combiner combiner{*lifts, *Algebra::create(result, op, monoid, {}, scope, true)};
    if (monoid || size_of(result) != 4) return combiner;
    if (op == Op::add) combiner.atomics = result == Type::f32 ? "exact_sum" : "sum";
    if (op == Op::min || op == Op::max) combiner.atomics = "extreme";
    return combiner;
  }
};

struct ScatterJob {
  const Combiner& combiner;
  Array input; // Indices or samples.
  Array values;
  Array output;
  Extent count;
  bool clears = false;
  Attachment binning;    // What scatter/parts/bin.wgsl needs.
  UserCode::Inputs user; // The algebra's.

  Launch with_algebra(std::string kernel, std::uint32_t threads) const {
    Launch launch{std::move(kernel), threads};
    user.attach(launch.with(combiner.lifts.shader));
    return launch;
  }
  Launch reading(std::string kernel, std::uint32_t threads, std::uint32_t vector = 1) const {
    Launch launch = with_algebra(std::move(kernel), threads);
    binning(launch.read("input", input, vector).read("values", values, vector));
    return launch;
  }
};

void plan_identities(Planner& planner, const ScatterJob& job) {
  const std::uint32_t rows = planner.policy().gathers_in_flight;
  planner.dispatch("clear",
                   job.with_algebra("scatter/clear", planner.threads())
                       .constant("ROWS", rows)
                       .write("output", job.output, 1),
                   {{job.output.length}, planner.threads() * rows});
}

// Combines into `target`, under the name `port`. Each bin uses about so many `words` of it.
void plan_atomics(Planner& planner, const ScatterJob& job, const std::string& port,
                  const Array& target, std::uint32_t words, const Array& survey = {}) {
  const Policy& policy = planner.policy();
  const bool spreads =
      job.count.capacity <= policy.short_scatter && job.output.length > policy.streaming_threads;
  const std::uint32_t threads =
      planner.threads(spreads ? policy.threads : policy.streaming_threads);
  // A thread's atomics run one after another, so a short input is spread over more threads.
  const std::uint32_t rows =
      job.count.capacity >= policy.long_scatter ? policy.scatters_in_flight : 1;
  const std::uint32_t chunk = threads * rows;
  const std::uint32_t room = planner.target().device().max_workgroup_bytes / 8 - 4;
  const std::uint32_t slots = round_down(std::min({policy.scatter_slots, chunk, room}), 64);
  const std::uint32_t copies = std::clamp(slots / words / job.output.length, 1U, policy.banks);
  planner.dispatch("accumulate",
                   job.reading("scatter/accumulate", threads)
                       .choose("scatter/op", job.combiner.atomics)
                       .constant("ROWS", rows)
                       .constant("SLOTS", slots)
                       .constant("SAMPLE_PLACE", policy.sampled_term_place)
                       .constant("LIMBS", limbs)
                       .param("copies", std::bit_floor(copies))
                       .uniform("survey", survey, "vec4u")
                       .atomic(port, target),
                   {job.count, chunk, 0, std::max(policy.resident_threads / threads, 1U)});
}

// The words of the exact sums, or zero if they would cost more than a sort or not fit a binding.
std::uint32_t exact_words(const Planner& planner, const ScatterJob& job) {
  const Policy& policy = planner.policy();
  const std::uint64_t bins = job.output.length;
  const std::uint64_t words = bins * (limbs + 1) + 4; // The summary has a vector to itself.
  const bool pays =
      bins <= policy.exact_bins + std::uint64_t{job.count.capacity} * policy.exact_bins_per_element;
  const bool fits = words <= max_count && words * 4 <= planner.target().device().max_binding_bytes;
  return pays && fits ? static_cast<std::uint32_t>(words) : 0;
}

// Clears `sums`, and adds the elements by buckets if a survey finds them scattered. Returns the
// survey, or nothing and plans nothing if buckets cannot pay.
Array plan_buckets(Planner& planner, const ScatterJob& job, const Array& sums) {
  const Policy& policy = planner.policy();
  const std::uint32_t bins = job.output.length;
  if (job.count.capacity < policy.split_scatter || bins < policy.split_scatter_bins) return {};
  const std::uint32_t items = 4 * policy.scatter_split_rows;
  Buckets buckets{planner,
                  bins,
                  job.count,
                  {true, policy.scatter_split_threads, items, policy.scatter_bucket_rows}};
  const std::uint32_t vector = job.input.bytes == 4 && job.values.bytes == 4 ? 4 : 1;
  Launch split = job.reading("buckets/split_values", buckets.split_threads(), vector);
  split.constant("VECTOR", vector).constant("ROWS", items / vector);
  if (!buckets.serve(split, 1)) return {};
  const Array survey = planner.scratch(4, 4, usage::uniform);
  const Array totals = planner.scratch(4, buckets.size() + 1);
  const Array terms = planner.scratch(4, buckets.room());
  const auto surveyed = [&](Launch launch) {
    return launch.constant("LIMBS", limbs).uniform("survey", survey, "vec4u");
  };
  planner.dispatch("survey",
                   job.reading("buckets/survey", planner.threads(policy.streaming_threads))
                       .constant("LIMBS", limbs)
                       .write("totals", totals)
                       .write("survey", survey)
                       .param("buckets", buckets.size())
                       .param("local_percent", policy.local_scatter)
                       .param("least_count", policy.split_scatter),
                   {job.count, 1, 1, 1});
  buckets.plan_split(planner, surveyed(split.write("terms", terms)), totals);
  planner.dispatch(
      "clear",
      surveyed({"buckets/clear_sums", planner.threads()})
          .read("totals", totals)
          .write("sums", sums, 4)
          .param("buckets", buckets.size())
          .param("bins", bins),
      {{sums.length}, 4 * planner.threads(), 0, policy.resident_threads / planner.threads()});
  buckets.plan_walk(planner, "add buckets",
                    surveyed(buckets.walk_launch("buckets/add"))
                        .read("terms", terms, buckets.vector())
                        .atomic("sums", sums)
                        .param("bins", bins));
  return survey;
}

void plan_exact_sums(Planner& planner, const ScatterJob& job, std::uint32_t words) {
  const Array sums = planner.scratch(4, words);
  const Array survey = plan_buckets(planner, job, sums);
  if (!survey) plan_clear(planner, sums, {words});
  plan_atomics(planner, job, "sums", sums, planner.policy().limbs_in_use, survey);
  planner.dispatch("round",
                   Launch{"scatter/round", planner.threads()}
                       .constant("LIMBS", limbs)
                       .flag("ACCUMULATES", !job.clears)
                       .read("sums", sums)
                       .write("output", job.output)
                       .param("bins", job.output.length),
                   {{job.output.length}, planner.threads()});
}

void plan_by_sorting(Planner& planner, const ScatterJob& job) {
  const Grid grid{job.count, planner.threads()};
  const Array keys = planner.scratch(4, job.count.capacity);
  const Array values = planner.scratch(job.output.bytes, job.count.capacity);
  planner.dispatch(
      "list", job.reading("scatter/list", grid.tile).write("keys", keys).write("lifted", values, 1),
      grid);
  const KeyOrder bins{Type::u32, Order::ascending, {0, bits_for(job.output.length + 1)}};
  plan_sort(planner, {bins, job.count, {keys, keys}, {values, values}});
  plan_scan_by_key(planner, whole_key(Type::u32), keys,
                   {job.combiner.of_runs, values, job.count, {}, job.user}, {values});
  planner.dispatch("run ends",
                   job.with_algebra("scatter/run_ends", grid.tile)
                       .read("keys", keys)
                       .read("scanned", values, 1)
                       .write("output", job.output, 1)
                       .param("bins", job.output.length),
                   grid);
}

void plan_scatter_reduce(Planner& planner, const ScatterJob& job) {
  const Planner::Scope scope{planner, "scatter reduce"};
  planner.require_storage_buffers(job.reading("scatter/list", least_threads), 2);
  if (job.output.length == 0) return;
  const std::uint32_t words = job.combiner.atomics == "exact_sum" ? exact_words(planner, job) : 0;
  if (words != 0) return plan_exact_sums(planner, job, words);
  if (job.clears) plan_identities(planner, job);
  if (job.combiner.needs_scratch()) return plan_by_sorting(planner, job);
  plan_atomics(planner, job, "output", job.output, 1);
}

} // namespace

Result<Implementation> implement(const ScatterReduceDescriptor& d) {
  const auto combiner = Combiner::create(d.type, d.op, d.monoid, d.transform, d.wgsl);
  if (!combiner) return combiner.error();
  return planned_by<ScatterReduceArgs>(
      [combiner = *combiner](Planner& planner, const ScatterReduceArgs& args,
                             const CheckedCall& call) {
        if (planner.is_unsized(args.output) && combiner.needs_scratch())
          planner.refuse("output", "the scratch depends on its length, so give the view a size");
        const Array output = call[args.output];
        const auto by_indices = [&](Launch& launch) {
          launch.flag("BY_INDICES").param("bins", output.length).param("first_index", 0);
        };
        plan_scatter_reduce(planner, {combiner, call[args.indices], call[args.input], output,
                                      call.count(), args.clear, by_indices, call[args.wgsl]});
      },
      combiner->lifts.shader);
}

Result<Implementation> implement_weighted(const HistogramDescriptor& d, const BinRule& rule) {
  const auto combiner = Combiner::create(d.weight.value_or(Type::u32), d.op);
  if (!combiner) return combiner.error();
  return planned_by<HistogramArgs>(
      [rule, combiner = *combiner](Planner& planner, const HistogramArgs& args,
                                   const CheckedCall& call) {
        const BinRule::Checked bins = rule.check(planner, call, args.bins, args.wgsl);
        if (!planner.ok()) return;
        const auto by_samples = [&](Launch& launch) {
          bins.attach(launch.flag("BY_INDICES", false).param("first_index", args.first_index));
        };
        plan_scatter_reduce(planner,
                            {combiner, call[args.input], call[args.weights], call[args.output],
                             call.count(), !args.accumulate, by_samples});
      },
      rule.snippets());
}

} // namespace upsweep::core
