// A score with the place that breaks its ties.

#include "value/hash.wgsl"
#include "value/key.wgsl"

struct Entry {
  score: Key,
  place: u32,
}

fn beats(a: Entry, b: Entry) -> bool {
  return precedes(a.score, b.score) | (!precedes(b.score, a.score) & (a.place < b.place));
}

fn best_of(a: Entry, b: Entry) -> Entry {
  let second = beats(b, a);
  return Entry(select(a.score, b.score, second), select(a.place, b.place, second));
}

#if WIDE_KEYS
fn better_score(a: Key, b: Key) -> Key { return select(a, b, precedes(b, a)); }
fn entry_pack(entry: Entry) -> array<u32, 3> { return array<u32, 3>(entry.score.x, entry.score.y, entry.place); }
fn entry_unpack(words: array<u32, 3>) -> Entry { return Entry(vec2u(words[0], words[1]), words[2]); }
#else
fn better_score(a: Key, b: Key) -> Key { return min(a, b); }
fn entry_pack(entry: Entry) -> array<u32, 2> { return array<u32, 2>(entry.score, entry.place); }
fn entry_unpack(words: array<u32, 2>) -> Entry { return Entry(words[0], words[1]); }
#endif
