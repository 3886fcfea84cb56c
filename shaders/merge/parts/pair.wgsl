// Two sorted lists, one after the other, and their merge path (Odeh and others, 2012). Of equal keys,
// the first list's come first.

struct Pair { begin: u32, middle: u32, end: u32 }

// When the merge has reached `position`, the first list's next index is within these bounds.
fn cut_bounds(pair: Pair, position: u32) -> vec2u {
  let seconds = pair.end - pair.middle;
  return vec2u(max(position, pair.begin + seconds) - seconds, min(position, pair.middle));
}

// And if that is `cut`, the second list's is this.
fn second_cut(pair: Pair, position: u32, cut: u32) -> u32 { return pair.middle + position - cut; }
