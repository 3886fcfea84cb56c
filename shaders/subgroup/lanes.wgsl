// Where an invocation stands, and the only uses of the subgroup built-ins.
//
// Nothing promises how lanes map to local_invocation_index, so `thread` is derived from the lane.
// That assumes full subgroups, which WGSL does not promise either; no device is known to leave gaps
// in a workgroup that is a multiple of its subgroup size.
// Without subgroups every invocation is a subgroup of one lane.

var<private> thread: u32;
var<private> subgroup: u32;
var<private> lane: u32;
var<private> lanes: u32;

#if SUBGROUPS
struct Invocation {
  @builtin(subgroup_id) subgroup: u32,
  @builtin(subgroup_invocation_id) lane: u32,
  @builtin(subgroup_size) lanes: u32,
}

fn enter(invocation: Invocation) {
  subgroup = invocation.subgroup;
  lane = invocation.lane;
  lanes = invocation.lanes;
  thread = subgroup * lanes + lane;
}

// Tests stand in for subgroups of 64 and 128 lanes with barriers. So at those widths, call these
// only where the whole workgroup does.
fn lane_read(word: u32, source: u32) -> u32 { return subgroupShuffle(word, source); }
fn lane_read_below(word: u32, distance: u32) -> u32 { return subgroupShuffleUp(word, distance); }
fn lane_ballot(vote: bool) -> vec4u { return subgroupBallot(vote); }
#else
struct Invocation { @builtin(local_invocation_index) thread: u32 }

fn enter(invocation: Invocation) {
  thread = invocation.thread;
  subgroup = thread;
  lane = 0u;
  lanes = 1u;
}
#endif
