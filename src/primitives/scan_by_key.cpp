#include "primitives/scan_by_key.hpp"

namespace upsweep::core {

void plan_scan_by_key(Planner& planner, const KeyOrder& key, const Array& keys, Fold fold,
                      const ScanOutput& output) {
  const Planner::Scope scope{planner, "scan by key"};
  fold.saves_heads = true;
  fold.heads = [&](Launch& launch) {
    const std::uint32_t vector = launch.shader.find("VECTOR").value_or(1);
    key.attach_for_sorting(launch.choose("tile/heads", "keys")
                               .constant("KEY_VECTOR", vector)
                               .constant("KEY_ROWS", launch.shader.find("ROWS").value_or(1))
                               .read("keys", keys, vector)
                               .write("heads", {}));
  };
  plan_scan(planner, fold, output);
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
