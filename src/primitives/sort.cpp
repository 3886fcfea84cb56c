// The public sorts: from their descriptors and arguments to a SortJob.

#include "primitives/sort.hpp"

#include "primitives/copy.hpp"
#include "primitives/implementation.hpp"
#include "primitives/key_snippet.hpp"
#include "tuning/routing.hpp"

namespace upsweep::core {

Status check_sorted_value(Payload value, SortOutput output) {
  if (value.bytes == 0 || output == SortOutput::keys) return check_payload("value", value);
  return Error{ErrorCode::invalid_argument,
               "value: a call writes values or indices, not both; gather by the indices"};
}

Result<Implementation> implement(const SortDescriptor& d) {
  if (d.algorithm >= Algorithm::one_workgroup ||
      (d.algorithm != Algorithm::automatic && !serves(d.algorithm, Workload::sort_keys))) {
    return Error{ErrorCode::invalid_argument,
                 "algorithm: a sort takes auto, onesweep, reduce-then-scan or four-bit"};
  }
  if (const Status valid = check_sorted_value(d.value, d.output); !valid) return valid.error();
  const auto snippet = KeySnippet::create(d.key, d.transform, d.wgsl);
  if (!snippet) return snippet.error();
  return planned_by<SortArgs>(
      [d, snippet = *snippet](Planner& planner, const SortArgs& args, const CheckedCall& call) {
        SortJob job = sort_job(args, call);
        job.key = key_order(planner, d, args.bits);
        job.algorithm = d.algorithm;
        if (snippet) KeySnippet::Keys{*snippet, job.keys.in, call[args.wgsl]}.feed(planner, job);
        if (planner.ok()) plan_sort(planner, job);
      },
      *snippet ? (*snippet)->shader() : Shader{});
}

Result<Implementation> implement(const SegmentedSortDescriptor& d) {
  if (const Status valid = check_sorted_value(d.value, d.output); !valid) return valid.error();
  return planned_by<SegmentedSortArgs>(
      [d](Planner& planner, const SegmentedSortArgs& args, const CheckedCall& call) {
        SortJob job = sort_job(args, call);
        job.key = key_order(planner, d, args.bits);
        if (planner.ok()) plan_segmented_sort(planner, job, segments_of(call, args.segments));
      });
}

} // namespace upsweep::core
