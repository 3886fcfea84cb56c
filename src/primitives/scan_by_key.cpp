#include "primitives/scan_by_key.hpp"

namespace upsweep::core {

void plan_scan_by_key(Planner& planner, const KeyOrder& key, const Array& keys, const Fold& fold,
                      const ScanOutput& output) {
  const Planner::Scope scope{planner, "scan by key"};
  const Array heads = planner.scratch(4, ceil_div(fold.count.capacity, 32));
  Launch launch{"kernels/run_heads", least_threads};
  key.attach_for_sorting(launch.read("keys", keys, 4).write("heads", heads));
  planner.dispatch("heads", std::move(launch), {fold.count, least_threads * 32});
  plan_scan_from_heads(planner, fold, heads, output);
}

Result<Implementation> implement(const ScanByKeyDescriptor& d) {
  return implement_fold(
      d, &ScanByKeyArgs::values, true,
      [key = whole_key(d.key), exclusive = d.exclusive](Planner& planner, const ScanByKeyArgs& args,
                                                        const CheckedCall& call, const Fold& fold) {
        plan_scan_by_key(planner, key, call[args.keys], fold, {call[args.output], {}, exclusive});
      });
}

} // namespace upsweep::core
