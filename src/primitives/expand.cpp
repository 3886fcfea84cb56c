// Expand: a scan of the counts, and then equal tiles of outputs, which search it for their sources.

#include <algorithm>

#include "primitives/copy.hpp"
#include "primitives/cuts.hpp"
#include "primitives/gather.hpp"
#include "primitives/scan.hpp"

namespace upsweep::core {
namespace {

const Algebra& word_maximum() {
  static const Algebra algebra = *Algebra::create(Type::u32, Op::max);
  return algebra;
}

Launch tile_launch(const Planner& planner, const ExpandArgs& args, const CheckedCall& call) {
  const Policy& policy = planner.policy();
  const std::uint32_t threads = planner.threads();
  const std::uint32_t room = planner.target().device().max_workgroup_bytes / 4 - 4 -
                             workgroup_scan_words(planner.target(), threads, 1);
  const std::uint32_t items =
      std::min(policy.expand_items, round_down(room * 32 / 33 / threads, 4));
  const Array values = call[args.values];
  const bool are_short = values.bytes <= 16;
  return Launch{"merge/expand", threads}
      .with(word_maximum().shader)
      .constant("ITEMS", items)
      .constant("VECTORS", items / 4)
      .constant("PROBES", policy.search_probes)
      .constant("ROWS", policy.gathers_in_flight)
      .constant("MOST_MARKING", threads * items * policy.expand_sources_per_output)
      .flag("VALUES_ARE_SHORT", are_short)
      .read("values", values, 1)
      .write("output_sources", call[args.output_sources], 4)
      .write("output_ranks", call[args.output_ranks], 4)
      .write("output_values", call[args.output_values], are_short ? 4 : 0)
      .write("output_count", call[args.output_count])
      .param("sources_room", call[args.output_sources].length)
      .param("ranks_room", call[args.output_ranks].length)
      .param("values_room", call[args.output_values].length);
}

void plan_expand(Planner& planner, const Algebra& sum, const ExpandArgs& args,
                 const CheckedCall& call) {
  const Planner::Scope scope{planner, "expand"};
  const Extent& sources = call.count();
  const Array offsets = call[args.offsets];
  Launch launch = tile_launch(planner, args, call);
  const std::uint32_t tile = launch.threads() * launch.shader.find("ITEMS").value_or(0);
  // The room in the outputs is given as a count, so that warming covers shorter outputs too.
  Extent outputs =
      planner.count(std::max({call[args.output_sources].length, call[args.output_ranks].length,
                              call[args.output_values].length}),
                    whole, "capacity");

  // A few tiles all start, and those past the total end early. That saves a dispatch.
  const Policy& policy = planner.policy();
  const bool follows_total =
      ceil_div(outputs.capacity, tile) > std::min(policy.self_cut_tiles, policy.direct_groups);
  const Array total = follows_total ? planner.scratch(4, 1) : Array{};
  const Array ends =
      offsets ? offsets.slice(1, sources.capacity) : planner.scratch(4, sources.capacity);
  if (!offsets) {
    // The scan also binds the ends, a buffer of its own and, for long outputs, the total.
    Launch reading{"", least_threads};
    call[args.wgsl].attach(reading.read("counts", call[args.counts]));
    planner.require_storage_buffers(reading, 3);
    plan_scan(planner, {sum, call[args.counts], sources, {}, call[args.wgsl]}, {ends, total});
  }
  const Array source_count = planner.value_of(sources);
  if (follows_total) {
    if (offsets && sources.gpu) plan_gather(planner, offsets, source_count, total, {1});
    outputs = planner.gpu_extent(
        offsets && !sources.gpu ? offsets.slice(sources.capacity, 1) : total, outputs.capacity);
  }
  const auto path = [&](Launch& kernel) {
    kernel.choose("merge/path", "ends")
        .uniform("source_count", source_count, "u32")
        .read("ends", ends);
  };
  plan_cut_tiles(planner, "outputs", std::move(launch), {outputs, tile, sources.capacity, path, 1});
}

} // namespace

Result<Implementation> implement(const ExpandDescriptor& d) {
  if (const Status valid = d.value.bytes <= 2 ? Status{} : check_payload("value", d.value); !valid)
    return valid.error();
  const bool has_transform = !d.transform.body.empty() || !d.transform.input.empty();
  if (d.from_offsets && has_transform)
    return Error{ErrorCode::invalid_argument, "transform: applies to counts, and not to offsets"};
  // The sum stops at 2^32 - 1, so that the ends never fall.
  const Monoid saturating{"u32", "return 0u;", "return a + min(b, ~a);"};
  auto sum = Algebra::create(Type::u32, Op::add, saturating, d.transform, d.wgsl);
  if (!sum) return sum.error();
  sum->may_round = false;
  return planned_by<ExpandArgs>(
      [sum = *sum](Planner& planner, const ExpandArgs& args, const CheckedCall& call) {
        plan_expand(planner, sum, args, call);
      },
      has_transform ? sum->shader : Shader{});
}

} // namespace upsweep::core
