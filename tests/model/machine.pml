/* The GPU that both models run on: one process for each of TILES workgroups, and WORDS atomics.
 *
 * The scheduler is unfair. At any moment it may also stop all workgroups but one for good, and that
 * one must finish. The models have no progress labels, so `pan -l` reports any endless run. */

#define EVERYONE 255
byte running = EVERYONE;
bool finished[TILES];
#define SCHEDULED (running == EVERYONE || running == _pid)

inline schedule() {
  byte chosen;
  atomic { select(chosen : 0 .. TILES - 1); running = chosen }
  timeout -> assert(finished[running])
}

/* Relaxed atomics. Each word has a history that starts at zero. A load gives any value from the last
 * that this workgroup has seen to the newest, whatever it has seen of other words. Since a load may
 * be that stale, making several accesses in one step hides no behaviour. */
typedef Word { byte history[5]; byte newest; byte seen[TILES] }
Word memory[WORDS];

#define NEWEST(at) memory[at].history[memory[at].newest]

inline load(at, result) {
  do
  :: memory[at].seen[_pid] < memory[at].newest -> memory[at].seen[_pid]++
  :: break
  od;
  result = memory[at].history[memory[at].seen[_pid]]
}

/* Other invocations of the workgroup need not see it. */
inline store(at, word) {
  if
  :: NEWEST(at) != (word) -> memory[at].newest++; NEWEST(at) = (word)
  :: else
  fi
}

/* After a barrier, or for the invocation that stored. */
inline see(at) { memory[at].seen[_pid] = memory[at].newest }

/* Forgetting what a finished workgroup saw merges states. */
inline finish(index) {
  for (index : 0 .. WORDS - 1) { memory[index].seen[_pid] = 0 }
  index = 0;
  finished[_pid] = true
}
