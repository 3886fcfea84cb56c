#include "workgroup/scan.wgsl"

struct public_Scanned { exclusive: public_Value, inclusive: public_Value, total: public_Value }

#if BUILT_IN
// Our monoids hold numbers as bits. The planner declares `public_Value` as the number itself, with
// `outer_pack` and `outer_unpack`.
fn inner(value: public_Value) -> Value { return value_unpack(outer_pack(value)); }
fn outer(value: Value) -> public_Value { return outer_unpack(value_pack(value)); }
#else
alias public_Value = Value;

fn inner(value: Value) -> Value { return value; }
fn outer(value: Value) -> Value { return value; }
#endif

fn public_identity() -> public_Value { return outer(identity()); }

fn public_combine(a: public_Value, b: public_Value) -> public_Value {
  return outer(combine(inner(a), inner(b)));
}

fn public_scan(value: public_Value) -> public_Scanned {
  workgroupBarrier(); // Threads may still be reading an earlier call's totals.
  let scanned = workgroup_scan(inner(value));
  return public_Scanned(outer(scanned.before), outer(combine(scanned.before, inner(value))), outer(scanned.total));
}

fn public_reduce(value: public_Value) -> public_Value { return public_scan(value).total; }
