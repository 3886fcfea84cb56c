// Top-k and the n-th element: from their descriptors and arguments to a TopKJob.

#include <algorithm>

#include "primitives/implementation.hpp"
#include "primitives/top_k.hpp"

namespace upsweep::core {
namespace {

// `plan` gets a job that lacks only k or n. Its kernels have at most `buffers` beside the keys.
template <class Descriptor, class Plan>
Result<Implementation> selection(const Descriptor& d, std::uint32_t buffers, Plan plan) {
  using Args = typename Descriptor::Args;
  const KeyOrder key = whole_key(d.key, d.largest ? Order::descending : Order::ascending);
  const auto snippet = KeySnippet::create(d.key, d.transform, d.wgsl);
  if (!snippet) return snippet.error();
  return planned_by<Args>(
      [=, snippet = *snippet](Planner& planner, const Args& args, const CheckedCall& call) {
        const std::uint32_t capacity = call.count().capacity;
        TopKJob job{.key = key,
                    .count = call.count(),
                    .row_length =
                        args.row_length != 0 ? std::min(args.row_length, capacity) : capacity,
                    .keys = call[args.keys],
                    .output_keys = call[args.output_keys],
                    .output_indices = call[args.output_indices]};
        if (snippet) {
          job.computed.emplace(KeySnippet::Keys{*snippet, job.keys, call[args.wgsl]})
              .require_storage_buffers(planner, buffers);
        }
        plan(planner, job, args, call);
      },
      *snippet ? (*snippet)->shader() : Shader{});
}

void check_n(Planner& planner, const NthElementArgs& args, std::uint32_t capacity) {
  const bool has_n = args.n != NthElementArgs::left_out;
  const bool has_rows = args.row_length != 0;
  const std::uint32_t length = has_rows ? args.row_length : capacity;
  if (has_n == static_cast<bool>(args.gpu_n)) {
    planner.refuse("n", "give either n or gpu_n");
  } else if (has_n && args.n >= std::max(length, 1U) && !planner.surveys()) {
    planner.refuse("n", args.n, " is not below the ", has_rows ? "row length" : "count", ", ",
                   length);
  }
}

} // namespace

Result<Implementation> implement(const TopKDescriptor& d) {
  return selection(
      d, 5, [](Planner& planner, TopKJob& job, const TopKArgs& args, const CheckedCall& call) {
        job.k = std::min(args.k, job.row_length);
        job.gpu_k = call[args.gpu_k];
        if (job.k != 0) plan_top_k(planner, job);
      });
}

Result<Implementation> implement(const NthElementDescriptor& d) {
  return selection(
      d, 6,
      [](Planner& planner, TopKJob& job, const NthElementArgs& args, const CheckedCall& call) {
        check_n(planner, args, job.count.capacity);
        job.n = args.n;
        job.gpu_n = call[args.gpu_n];
        if (job.row_length != 0) plan_nth_element(planner, job);
      });
}

} // namespace upsweep::core
