#include "primitives/gather.hpp"

#include "primitives/copy.hpp"
#include "primitives/implementation.hpp"

namespace upsweep::core {
namespace {

void plan_permute(Planner& planner, std::string_view label, Launch launch, const Array& input,
                  const Array& indices, const Extent& count) {
  const std::uint32_t rows = planner.policy().gathers_in_flight;
  const std::uint32_t tile = std::max(planner.threads() * rows / input.words(), 1U);
  launch.constant("TILE", tile)
      .constant("ROWS", rows)
      .read("input", input)
      .read("indices", indices);
  planner.dispatch(label, std::move(launch), {count, tile});
}

// Returns the indices with all but one of each set of equal ones out of range. The output itself
// holds the claims, in the first word of the elements that are about to be overwritten.
Array drop_repeated_indices(Planner& planner, const Array& indices, const Array& output,
                            const Extent& count) {
  const Array distinct = planner.scratch(4, count.capacity);
  for (const bool claims : {true, false}) {
    planner.dispatch(claims ? "claim" : "drop repeats",
                     Launch{"kernels/claim", planner.threads()}
                         .flag("CLAIMS", claims)
                         .read("indices", indices)
                         .atomic("claims", output)
                         .write("distinct", distinct)
                         .param("length", output.length),
                     {count, planner.threads()});
  }
  return distinct;
}

} // namespace

void plan_gather(Planner& planner, const Array& input, const Array& indices, const Array& output,
                 const Extent& count) {
  Launch launch{"kernels/permute", planner.threads()};
  launch.flag("SCATTERS", false).write("output", output).param("length", input.length);
  plan_permute(planner, "gather", std::move(launch), input, indices, count);
}

void plan_scatter(Planner& planner, const Array& input, const Array& indices, const Array& output,
                  const Extent& count) {
  Launch launch{"kernels/permute", planner.threads()};
  launch.flag("SCATTERS").param("length", output.length);
  // Indices of short elements may repeat, and only atomic stores may race.
  if (output.words() == 1) {
    launch.atomic("output", output);
  } else {
    launch.write("output", output);
  }
  plan_permute(planner, "scatter", std::move(launch), input, indices, count);
}

Result<Implementation> implement(const GatherDescriptor& d) {
  if (const Status valid = check_element(d.element); !valid) return valid.error();
  return planned_by<GatherArgs>(
      [](Planner& planner, const GatherArgs& args, const CheckedCall& call) {
        plan_gather(planner, call[args.input], call[args.indices], call[args.output], call.count());
      });
}

Result<Implementation> implement(const ScatterDescriptor& d) {
  if (const Status valid = check_element(d.element); !valid) return valid.error();
  return planned_by<ScatterArgs>(
      [d](Planner& planner, const ScatterArgs& args, const CheckedCall& call) {
        const Array output = call[args.output];
        Array indices = call[args.indices];
        // Only a word is stored at once, so two longer elements for one place would be mixed.
        if (output.bytes > 4 && !d.distinct_indices)
          indices = drop_repeated_indices(planner, indices, output, call.count());
        plan_scatter(planner, call[args.input], indices, output, call.count());
      });
}

} // namespace upsweep::core
