#include "primitives/gather.hpp"

#include "primitives/copy.hpp"
#include "upsweep/gather.hpp"

namespace upsweep {
namespace core {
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

class GatherProgram final : public Program<GatherArgs> {
public:
  explicit GatherProgram(const GatherDescriptor& d) : bytes_(d.element.bytes) {}

  void plan(Planner& planner, const GatherArgs& args) const override {
    const Extent count = planner.count(args.count, {{args.indices, 4}});
    const std::uint32_t n = count.capacity;
    const Array input =
        planner.input("input", args.input, bytes_, planner.room(args.input, bytes_, n));
    const Array indices = planner.input("indices", args.indices, 4, n);
    const Array output = planner.output("output", args.output, bytes_, n);
    if (planner.ok()) plan_gather(planner, input, indices, output, count);
  }

private:
  std::uint32_t bytes_;
};

class ScatterProgram final : public Program<ScatterArgs> {
public:
  explicit ScatterProgram(const ScatterDescriptor& d) : d_(d) {}

  void plan(Planner& planner, const ScatterArgs& args) const override {
    const std::uint32_t bytes = d_.element.bytes;
    const Extent count = planner.count(args.count, {{args.indices, 4}, {args.input, bytes}});
    const std::uint32_t n = count.capacity;
    const Array input = planner.input("input", args.input, bytes, n);
    Array indices = planner.input("indices", args.indices, 4, n);
    const Array output =
        planner.output("output", args.output, bytes, planner.room(args.output, bytes, n));
    if (!planner.ok()) return;

    // Only a word is stored at once, so two longer elements for one place would be mixed.
    if (bytes > 4 && !d_.distinct_indices)
      indices = drop_repeated_indices(planner, indices, output, count);
    plan_scatter(planner, input, indices, output, count);
  }

private:
  ScatterDescriptor d_;
};

template <class P, class Descriptor>
ProgramResult<typename Descriptor::Args> make_permute_program(const Descriptor& d) {
  if (const Status valid = check_element(d.element); !valid) return valid.error();
  return {std::make_shared<const P>(d)};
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

} // namespace core

ProgramResult<GatherArgs> make_program(const core::Target& /*target*/, const GatherDescriptor& d) {
  return core::make_permute_program<core::GatherProgram>(d);
}

ProgramResult<ScatterArgs> make_program(const core::Target& /*target*/,
                                        const ScatterDescriptor& d) {
  return core::make_permute_program<core::ScatterProgram>(d);
}

} // namespace upsweep
