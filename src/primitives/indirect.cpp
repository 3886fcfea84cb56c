#include "upsweep/indirect.hpp"

#include "core/planner.hpp"

namespace upsweep {
namespace core {
namespace {

class IndirectProgram final : public Program<IndirectArgs> {
public:
  explicit IndirectProgram(IndirectCommand command) : command_(command) {}

  void plan(Planner& planner, const IndirectArgs& args) const override {
    using enum IndirectCommand;
    const std::uint32_t max_groups = planner.target().device().max_groups;
    if (args.per_element == 0) planner.refuse("per_element", "must be at least 1");
    Count bounded = args.count;
    if (bounded.gpu && bounded.capacity == whole) bounded.capacity = max_count;
    const Extent count = planner.count(bounded, {});
    const std::uint32_t words = command_ == dispatch                 ? 3
                                : command_ == draw_indexed_instances ? 5
                                                                     : 4;
    planner.dispatch("indirect",
                     Launch{"kernels/indirect", least_threads}
                         .flag("DISPATCH", command_ == dispatch)
                         .flag("INSTANCES", command_ >= draw_instances)
                         .write("output", planner.output("output", args.output, words * 4, 1))
                         .param("per_element", args.per_element)
                         .param("max_groups", max_groups),
                     {count, 1, 1, 1});
  }

private:
  IndirectCommand command_;
};

} // namespace
} // namespace core

ProgramResult<IndirectArgs> make_program(const core::Target& /*target*/,
                                         const IndirectDescriptor& d) {
  if (d.command > IndirectCommand::draw_indexed_instances) {
    return Error{ErrorCode::invalid_argument, "command: is not an IndirectCommand"};
  }
  return {std::make_shared<const core::IndirectProgram>(d.command)};
}

} // namespace upsweep
