// A decision of the whole workgroup.

var<workgroup> votes: atomic<u32>;
var<workgroup> outcome: u32;

// Call this once, and a barrier, before `any_thread`.
fn clear_votes() {
  if thread == 0u { atomicStore(&votes, 0u); }
}

fn any_thread(vote: bool) -> bool {
  if vote { atomicStore(&votes, 1u); }
  workgroupBarrier();
  if thread == 0u { outcome = atomicExchange(&votes, 0u); }
  return workgroupUniformLoad(&outcome) != 0u;
}
