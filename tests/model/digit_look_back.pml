/* shaders/tile/digit_look_back.wgsl. Needs TILES, RADIX, WINDOW and MAX_SPINS. With REPAIRS a tile
 * may run twice, as after a failed stability check. Each FAULT_ macro plants a fault. */

#define WORDS (TILES * RADIX)
#include "machine.pml"

#define AGGREGATE 64
#define INCLUSIVE 128
#define AT(tile, digit) ((tile) * RADIX + digit)

/* No two sets of tiles have the same sum of counts, but for the first tile's zero of digit 0. */
#define COUNT(tile, digit) (tile + digit == 0 -> 0 : 1 << tile)
#define OFFSET(digit) ((digit + 1) * 16)
#define PREFIX(tile, digit) (OFFSET(digit) + (1 << tile) - (tile > 0 && digit == 0 -> 2 : 1))

#ifdef FAULT_NO_FLAG
#define RECOUNT(tile, digit) COUNT(tile, digit)
#elif defined(FAULT_RECOUNT_IS_INCLUSIVE)
#define RECOUNT(tile, digit) (COUNT(tile, digit) | INCLUSIVE)
#else
#define RECOUNT(tile, digit) (COUNT(tile, digit) | AGGREGATE)
#endif

/* One turn of invocation d's `while` loop. */
inline read_window() {
  start = nearest[d];
  spins++;
  for (i : 0 .. WINDOW - 1) {
    if
    :: start - i < 0 -> word = OFFSET(d) | INCLUSIVE
    :: else -> load(AT(start - i, d), word)
    fi;
#ifdef FAULT_READS_PAST_SILENCE
    blocked = done[d] || word == 0;
#else
    blocked = blocked || done[d] || word == 0;
#endif
    if
    :: !blocked -> prefix[d] = prefix[d] + word % AGGREGATE;
                   done[d] = word >= INCLUSIVE;
                   nearest[d]--;
                   spins = 0
    :: else
    fi
  }
  blocked = false; word = 0; start = 0; i = 0
}

/* atomicMax reads the newest value. */
inline recount(silent) {
  for (d : 0 .. RADIX - 1) {
    word = RECOUNT(silent, d);
    word = (NEWEST(AT(silent, d)) > word -> NEWEST(AT(silent, d)) : word);
    store(AT(silent, d), word);
    see(AT(silent, d))
  }
  word = 0
}

/* Between barriers the invocations share no word, so they take turns. */
active [TILES] proctype workgroup() provided (SCHEDULED) {
  byte prefix[RADIX], d, i, word, spins, vote;
  short nearest[RADIX], start;
  bool done[RADIX], blocked, repaired;

again:
  atomic {
    for (d : 0 .. RADIX - 1) {
      store(AT(_pid, d), COUNT(_pid, d) | AGGREGATE);
      nearest[d] = _pid - 1
    }
    d = 0
  }
  do
  :: atomic { d < RADIX && !done[d] && spins < MAX_SPINS -> read_window() }
  :: atomic {
       d < RADIX && (done[d] || spins == MAX_SPINS) ->
       if
       :: done[d] -> assert(prefix[d] == PREFIX(_pid, d));
                     store(AT(_pid, d), (prefix[d] + COUNT(_pid, d)) | INCLUSIVE)
       :: else -> vote = (nearest[d] >= vote -> nearest[d] + 1 : vote)
       fi;
       spins = 0;
       d++
     }
  :: atomic {
       d == RADIX && vote != 0 ->
#ifndef FAULT_NO_FALLBACK
       recount(vote - 1);
#endif
       vote = 0;
       d = 0
     }
  :: d == RADIX && vote == 0 -> break
  od;
  atomic {
    for (d : 0 .. RADIX - 1) {
      assert(done[d]);
      prefix[d] = 0; nearest[d] = 0; done[d] = false
    }
    if
#ifdef REPAIRS
    :: !repaired -> repaired = true; goto again
#endif
    :: repaired = false; finish(i)
    fi
  }
}

active proctype scheduler() { schedule() }
