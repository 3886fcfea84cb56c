/* shaders/tile/look_back.wgsl. Needs TILES and WINDOW. Each FAULT_ macro plants a fault. */

#define WORDS (TILES * 4)
#include "machine.pml"

/* A value is the range of tiles that it covers, so a gap, a repeat or a swap gives WRONG. Both of
 * its halves hold all of it, so halves of different values give WRONG too. */
#define RANGE(begin, end) ((begin) * 8 + (end))
#define EMPTY 0
#define WRONG 63
#define JOIN(a, b) (a == EMPTY -> b : (a != WRONG && a % 8 == b / 8 -> RANGE(a / 8, b % 8) : WRONG))
#define READY 64

#define AGGREGATE 0
#define INCLUSIVE 1
#define SILENT 2
#define NO_INCLUSIVE 255
#define FOLDED 254

#ifdef FAULT_SHARED_WORDS
#define HALF(tile, kind, half) ((tile) * 4 + half)
#define FLAG(kind) (READY << kind)
#else
#define HALF(tile, kind, half) ((tile) * 4 + kind * 2 + half)
#define FLAG(kind) READY
#endif

inline publish(subject, kind, sum) {
  store(HALF(subject, kind, 0), FLAG(kind) | sum);
  store(HALF(subject, kind, 1), FLAG(kind) | sum)
}

inline fetch(subject, wanted) {
  load(HALF(subject, wanted, 0), low);
  load(HALF(subject, wanted, 1), high);
  if
#if defined(FAULT_ONE_FLAG)
  :: low >= READY ->
#elif defined(FAULT_SHARED_WORDS)
  :: (low & FLAG(wanted)) && high >= READY ->
#else
  :: low >= READY && high >= READY ->
#endif
     kind = wanted;
     value = (low % READY == high % READY -> low % READY : WRONG)
  :: else
  fi;
  low = 0; high = 0
}

/* The invocations' polls, and then the fold. Only the last of a poll's spins has an effect. */
inline fold_window() {
  sum = (has_prefix -> prefix : EMPTY);
  verdict = (has_prefix -> FOLDED : NO_INCLUSIVE);
  for (i : 0 .. WINDOW - 1) {
    other = _pid - windows_back * WINDOW + i;
    value = EMPTY;
    if
    :: other < 0 -> kind = INCLUSIVE
    :: else -> kind = SILENT; fetch(other, AGGREGATE); fetch(other, INCLUSIVE)
    fi;
    if
    :: kind == AGGREGATE -> sum = JOIN(sum, value)
    :: kind == INCLUSIVE -> sum = value; verdict = FOLDED
    :: kind == SILENT -> verdict = other
    fi
  }
  prefix = (verdict == FOLDED -> sum : prefix);
  sum = 0; value = 0; kind = 0; other = 0
}

active [TILES] proctype workgroup() provided (SCHEDULED) {
  byte windows_back = 1, prefix, verdict, sum, value, kind, low, high, i;
  short other;
  bool has_prefix;

  atomic { publish(_pid, AGGREGATE, RANGE(_pid, _pid + 1)) }
  do
  :: atomic {
       fold_window();
       if
       :: verdict == NO_INCLUSIVE -> windows_back++
#ifndef FAULT_NO_WALK_FORWARD
       :: verdict == FOLDED && windows_back > 1 -> windows_back--; has_prefix = true
       :: verdict == FOLDED && windows_back == 1 -> break
#else
       :: verdict == FOLDED -> break
#endif
       :: else ->
#ifndef FAULT_NO_FALLBACK
          publish(verdict, AGGREGATE, RANGE(verdict, verdict + 1));
#ifndef FAULT_NO_BARRIER
          see(HALF(verdict, AGGREGATE, 0));
          see(HALF(verdict, AGGREGATE, 1));
#endif
#endif
          skip
       fi;
       verdict = 0
     }
  od;
  atomic {
    assert(prefix == RANGE(0, _pid));
    publish(_pid, INCLUSIVE, RANGE(0, _pid + 1));
    has_prefix = false;
    finish(i)
  }
}

active proctype scheduler() { schedule() }
