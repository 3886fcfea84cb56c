// Search: a thread for each query bisects the keys, or descends a tree that is built over them.

#include <algorithm>
#include <bit>

#include "primitives/comparison.hpp"
#include "primitives/implementation.hpp"
#include "primitives/segments.hpp"

namespace upsweep::core {
namespace {

struct SearchJob {
  Array keys;
  Extent count;
  Extent query_count;
  Attachment ports; ///< All that both kernels need, but for the keys.
};

template <class Args>
SearchJob search_job(Planner& planner, const Comparison& comparison, Side side, const Args& args,
                     const CheckedCall& call) {
  return {call[args.keys], call.count(), call.second_count(),
          [compare = comparison.attachment(planner, call[args.wgsl], args.bits), side,
           count = planner.value_of(call.count()), queries = call[args.queries],
           output = call[args.output]](Launch& launch) {
            compare(launch.flag("UPPER_BOUND", side == Side::upper)
                        .uniform("key_count", count, "u32")
                        .read("queries", queries)
                        .write("output", output));
          }};
}

Launch bisection(const Planner& planner, const SearchJob& job) {
  const Policy& policy = planner.policy();
  Launch launch{"search/bisect", planner.threads()};
  job.ports(launch);
  return launch.read("keys", job.keys, 1)
      .constant("PROBES", job.query_count.capacity <= policy.few_queries ? policy.search_probes : 1)
      .flag("SEGMENTED", false)
      .flag("WITHIN_SEGMENT", false);
}

bool repays_tree(const Policy& policy, const SearchJob& job) {
  const std::uint32_t keys = job.count.capacity;
  const std::uint32_t queries = job.query_count.capacity;
  return job.keys.words() <= 2 && keys >= policy.least_tree_keys &&
         queries >= std::max(policy.tree_queries, keys / policy.tree_keys_per_query);
}

void plan_tree_search(Planner& planner, const SearchJob& job) {
  const Policy& policy = planner.policy();
  const std::uint32_t words = job.keys.words();
  const std::uint32_t fanout = policy.tree_node_words / words;
  const std::uint32_t top_words = std::min(
      policy.tree_top_words, std::bit_floor(planner.target().device().max_workgroup_bytes / 4));
  // As search/levels.wgsl has them.
  std::uint32_t levels = 0;
  std::uint32_t entries = 0;
  std::uint32_t last_entry = job.count.capacity - 1;
  while (levels == 0 || last_entry >= top_words / words) {
    ++levels;
    last_entry /= fanout;
    entries += round_up(last_entry + 1, fanout);
  }
  const Array tree = planner.scratch(words * 4, entries);
  const auto over_tree = [&](std::string kernel, std::uint32_t threads) {
    return Launch{std::move(kernel), threads}
        .constant("FANOUT", fanout)
        .constant("FANOUT_BITS", bits_for(fanout))
        .param("levels", levels)
        .param("capacity", job.count.capacity);
  };
  planner.dispatch(
      "build tree",
      over_tree("search/build", planner.threads()).read("keys", job.keys, 1).write("tree", tree, 1),
      {job.count, planner.threads() * fanout});

  const std::uint32_t threads = planner.threads(policy.streaming_threads);
  Launch launch = over_tree("search/descend", threads);
  job.ports(launch);
  launch.constant("MOST_HEAP_BITS", bits_for(top_words / words))
      .param("heap_bits", bits_for(last_entry + 1))
      .read("keys", job.keys, fanout)
      .read("tree", tree, fanout);
  planner.dispatch("descend", std::move(launch),
                   {job.query_count, threads, 0, std::max(policy.resident_threads / threads, 1U)});
}

void plan_search(Planner& planner, const SearchJob& job) {
  const Planner::Scope scope{planner, "search"};
  Launch launch = bisection(planner, job);
  planner.require_storage_buffers(launch, 1); // For a tree.
  if (repays_tree(planner.policy(), job)) return plan_tree_search(planner, job);
  planner.dispatch("bisect", std::move(launch), {job.query_count, planner.threads()});
}

template <class Descriptor, class Plan>
Result<Implementation> implement_search(const Descriptor& d, const Plan& plan) {
  using Args = typename Descriptor::Args;
  const auto comparison = Comparison::create(d.key, d.less, d.wgsl, d.order, d.nan_last);
  if (!comparison) return comparison.error();
  return planned_by<Args>(
      [comparison = *comparison, side = d.side, plan](Planner& planner, const Args& args,
                                                      const CheckedCall& call) {
        plan(planner, search_job(planner, comparison, side, args, call), args, call);
      },
      comparison->snippets);
}

} // namespace

Result<Implementation> implement(const SearchDescriptor& d) {
  return implement_search(d, [](Planner& planner, const SearchJob& job, const SearchArgs&,
                                const CheckedCall&) { plan_search(planner, job); });
}

Result<Implementation> implement(const SegmentedSearchDescriptor& d) {
  return implement_search(d, [within = d.within_segment](Planner& planner, const SearchJob& job,
                                                         const SegmentedSearchArgs& args,
                                                         const CheckedCall& call) {
    if (static_cast<bool>(args.query_segments) == (args.queries_per_segment != 0) &&
        job.query_count.capacity != 0)
      planner.refuse("query_segments", "give either these or queries_per_segment");
    const SegmentList segments = segments_of(call, args.segments);
    Launch launch = bisection(planner, job);
    launch.flag("SEGMENTED")
        .flag("WITHIN_SEGMENT", within)
        .uniform("segment_count", planner.value_of(segments.count), "u32")
        .read("offsets", segments.offsets)
        .read("query_segments", call[args.query_segments])
        .param("row_length", std::min(segments.row_length, max_count))
        .param("queries_per_segment", args.queries_per_segment);
    planner.dispatch("segmented search", std::move(launch), {job.query_count, planner.threads()});
  });
}

} // namespace upsweep::core
