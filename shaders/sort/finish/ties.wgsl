// Orders keys whose tokens differ only in their positions, by their whole words. Equal keys keep the
// order of their tokens.

#include "sort/finish/even_bins.wgsl"

var<private> spans: array<u32, ITEMS>; // By slot: the length of its bin, above its start.
var<private> tied: u32;                // A bit for each item.

fn span_begin(item: u32) -> u32 { return spans[item] & 0xffffu; }
fn span_end(item: u32) -> u32 { return span_begin(item) + (spans[item] >> 16u); }
fn is_tied(item: u32) -> bool { return (tied & (1u << item)) != 0u; }

// Loops over only the tied items keep the code short. They reach an item by selects, since an index
// would move the arrays out of registers.
struct Tie { rank: u32, span: u32 }

fn tie_of(item: u32) -> Tie {
  var tie = Tie();
  for (var i = 0u; i < ITEMS; i++) { // unroll
    tie = Tie(select(tie.rank, ranks[i], i == item), select(tie.span, spans[i], i == item));
  }
  return tie;
}

fn set_tie(item: u32, tie: Tie) {
  for (var i = 0u; i < ITEMS; i++) { // unroll
    ranks[i] = select(ranks[i], tie.rank, i == item);
    spans[i] = select(spans[i], tie.span, i == item);
  }
}

// Marks the keys that tie with the next, and returns whether there are any.
fn find_ties() -> bool {
  forget_addresses();
  stage_by_rank(tokens);
  for (var i = 0u; i < ITEMS; i++) { // unroll
    let next = atomicLoad(&staging[ranks[i] + 1u]);
    tied |= u32(((next ^ tokens[i]) <= POSITIONS) & (ranks[i] + 1u < span_end(i))) << i;
  }
  return any_thread(tied != 0u);
}

// Also marks the last key of each tie, and makes a tied key's span that of its tie.
fn span_ties() {
  for (var i = 0u; i < ITEMS; i++) { // unroll
    spans[i] = u32(is_tied(i));
  }
  stage_by_rank(spans);
  for (var i = 0u; i < ITEMS; i++) { // unroll
    tied |= u32(ties_with_earlier(ranks[i]) & has_slot(i)) << i;
  }
  for (var items = tied; items != 0u; items &= items - 1u) {
    let rank = tie_of(firstTrailingBit(items)).rank;
    var begin = rank;
    var end = rank + 1u;
    while ties_with_earlier(begin) { begin--; }
    while ties_with_earlier(end) { end++; }
    set_tie(firstTrailingBit(items), Tie(rank, ((end - begin) << 16u) + begin));
  }
}

fn ties_with_earlier(rank: u32) -> bool {
  return (rank != 0u) & (atomicLoad(&staging[max(rank, 1u) - 1u]) != 0u);
}

// Here and below, a zero keeps a compiler from holding a result for every item while it loops over `w`.
fn field_word(item: u32, w: u32) -> u32 {
  return key_word(rank_field(keys[item] ^ Key(afresh(0u) << w)), w);
}

// Leaves word `w` of each slot's `rank_field` in `staging`, at its rank.
fn stage_fields(w: u32) {
  workgroupBarrier();
  for (var i = 0u; i < ITEMS; i++) { // unroll
    atomicStore(&staging[ranks[i] + (afresh(0u) << w)], field_word(i, w));
  }
  workgroupBarrier();
}

// Ranks a key again by the word in `staging`, and narrows its span to the keys that share that.
fn break_tie(tie: Tie, are_near: bool) -> Tie {
  let own = atomicLoad(&staging[tie.rank]);
  let origin = select(0u, own - 0x80000000u, are_near);
  var span = tie.span & 0xffffu;
  var earlier = 0u;
  let end = span + (tie.span >> 16u);
  for (var at = span; at < end; at++) {
    let other = atomicLoad(&staging[at]);
    span += select(u32(other - origin < own - origin), 0x10000u, other == own);
    earlier += u32((other == own) & (at < tie.rank));
  }
  return Tie((span & 0xffffu) + earlier, span);
}

// Most ties are between equal keys, which need nothing more.
fn any_tied_keys_differ(words: u32) -> bool {
  var differ = false;
  for (var w = 0u; w < words; w++) {
    stage_fields(w);
    if tied != 0u {
      for (var i = 0u; i < ITEMS; i++) { // unroll
        let next = atomicLoad(&staging[ranks[i] + 1u + (afresh(0u) << w)]);
        differ |= is_tied(i) & (next != field_word(i, w));
      }
    }
  }
  return any_thread(differ);
}

struct Ties {
  exist: bool,
  are_near: bool, // Tied keys differ by less than 2^31, so their lowest words decide, though those may wrap.
}

// The slots must have their keys.
fn break_ties(ties: Ties) {
  let words = select(KEY_WORDS, 1u, ties.are_near);
  var differ = false;
  if ties.exist { differ = any_tied_keys_differ(words); }
  if !differ { return; }
  span_ties();
  for (var left = words; left != 0u; left--) {
    stage_fields(left - 1u);
    for (var items = tied; items != 0u; items &= items - 1u) {
      let item = firstTrailingBit(items);
      set_tie(item, break_tie(tie_of(item), ties.are_near));
    }
  }
}
