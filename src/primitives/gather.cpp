#include "primitives/gather.hpp"

#include "primitives/copy.hpp"
#include "upsweep/gather.hpp"

namespace upsweep {
namespace core {
namespace {

constexpr std::uint32_t rows = 4;

void plan_permute(Planner& planner, bool scatters, const Array& input, const Array& indices,
                  const Array& output, const Extent& count) {
  const std::uint32_t tile = std::max(planner.threads() * rows / output.words(), 1U);
  planner.dispatch(scatters ? "scatter" : "gather",
                   Launch{"permute", planner.threads()}
                       .flag("SCATTERS", scatters)
                       .constant("TILE", tile)
                       .constant("ROWS", rows)
                       .read("input", input)
                       .read("indices", indices)
                       .write("output", output)
                       .param("length", scatters ? output.length : input.length),
                   {count, tile});
}

template <class Args> class PermuteProgram final : public Program<Args> {
public:
  explicit PermuteProgram(std::uint32_t bytes) : bytes_(bytes) {}

  void plan(Planner& planner, const Args& args) const override {
    constexpr bool scatters = std::is_same_v<Args, ScatterArgs>;
    const Extent count = planner.count(
        args.count, {{args.indices, 4}, {scatters ? args.input : args.output, bytes_}});
    const std::uint32_t n = count.capacity;
    const std::uint32_t indexed = planner.room(scatters ? args.output : args.input, bytes_, n);
    const Array input = planner.input("input", args.input, bytes_, scatters ? n : indexed);
    const Array indices = planner.input("indices", args.indices, 4, n);
    const Array output = planner.output("output", args.output, bytes_, scatters ? indexed : n);
    if (planner.ok()) plan_permute(planner, scatters, input, indices, output, count);
  }

private:
  std::uint32_t bytes_;
};

template <class Args> ProgramResult<Args> make_permute_program(Payload element) {
  if (const Status valid = check_element(element); !valid) return valid.error();
  return {std::make_shared<const PermuteProgram<Args>>(element.bytes)};
}

} // namespace

void plan_gather(Planner& planner, const Array& input, const Array& indices, const Array& output,
                 const Extent& count) {
  plan_permute(planner, false, input, indices, output, count);
}

} // namespace core

ProgramResult<GatherArgs> make_program(const core::Target& /*target*/, const GatherDescriptor& d) {
  return core::make_permute_program<GatherArgs>(d.element);
}

ProgramResult<ScatterArgs> make_program(const core::Target& /*target*/,
                                        const ScatterDescriptor& d) {
  return core::make_permute_program<ScatterArgs>(d.element);
}

} // namespace upsweep
