// Where an invocation stands, and the only uses of the subgroup built-ins.
//
// Nothing promises how lanes map to local_invocation_index, so `thread` is derived from the lane.
// Nor does anything promise that subgroups are full. If they are not, every invocation acts as a
// subgroup of one lane, as it does without subgroups. A driver that knows its subgroups to be full
// folds that check away.

var<private> thread: u32;
var<private> subgroup: u32;
var<private> lane: u32;
var<private> lanes: u32;

// PERMUTED_LANES is a test switch. No workgroup's size is a multiple of 11.
fn enter_alone(index: u32) {
  thread = select(index, (index * 11u + 5u) % THREADS, PERMUTED_LANES);
  subgroup = thread;
  lane = 0u;
  lanes = 1u;
}

#if SUBGROUPS
struct Invocation {
  @builtin(local_invocation_index) index: u32,
  @builtin(subgroup_id) subgroup: u32,
  @builtin(num_subgroups) subgroups: u32,
  @builtin(subgroup_invocation_id) lane: u32,
  @builtin(subgroup_size) lanes: u32,
}

fn enter(invocation: Invocation) {
  enter_alone(invocation.index);
  let size = invocation.lanes << u32(PARTIAL_SUBGROUPS); // A test switch.
  if (invocation.subgroups * size == THREADS) & (size >= 4u) {
    subgroup = select(invocation.subgroup, invocation.subgroups - 1u - invocation.subgroup, PERMUTED_LANES);
    lane = invocation.lane;
    lanes = size;
    thread = subgroup * lanes + lane;
  }
}

// Tests stand in for subgroups of 64 and 128 lanes with barriers. So at those widths, call these
// only where the whole workgroup does.
fn lane_read(word: u32, source: u32) -> u32 {
  return select(subgroupShuffle(word, source), word, lanes == 1u);
}

// Undefined in the lowest `distance` lanes.
fn lane_read_below(word: u32, distance: u32) -> u32 { return subgroupShuffleUp(word, distance); }

fn lane_ballot(vote: bool) -> vec4u {
  return select(subgroupBallot(vote), vec4u(u32(vote), 0u, 0u, 0u), lanes == 1u);
}
#else
struct Invocation { @builtin(local_invocation_index) index: u32 }

fn enter(invocation: Invocation) { enter_alone(invocation.index); }
fn lane_read(word: u32, source: u32) -> u32 { return word; }
#endif
