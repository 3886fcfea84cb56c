#include "primitives/implementation.hpp"

namespace upsweep::core {

Result<Implementation> implement(const IndirectDescriptor& d) {
  return planned_by<IndirectArgs>(
      [d](Planner& planner, const IndirectArgs& args, const CheckedCall& call) {
        if (args.per_element == 0) planner.refuse("per_element", "must be at least 1");
        planner.dispatch("indirect",
                         Launch{"kernels/indirect", least_threads}
                             .flag("DISPATCH", d.command == IndirectCommand::dispatch)
                             .flag("INSTANCES", d.command >= IndirectCommand::draw_instances)
                             .write("output", call[args.output])
                             .param("per_element", args.per_element)
                             .param("max_groups", planner.target().device().max_groups),
                         {call.count(), 1, 1, 1});
      });
}

} // namespace upsweep::core
