// The built-in min and max. A Value is a number's merit: an unsigned number that is greater for the better one, and
// from which the number follows. So they combine by one comparison, and the order of operands never shows.
//
// Needs the flags of value/operators.wgsl. The planner declares Value, with `number_pack` and `number_unpack` for its bits.

#include "value/float_rank.wgsl"

const FLOAT_FLIPS = vec2u(0u, select(0u, 0x80000000u, OP_MIN));
const INTEGER_FLIPS = vec2u(0u, select(0u, 0x80000000u, SIGNED)) ^ vec2u(select(0u, ~0u, OP_MIN));

// A number of 32 bits is the high word.
fn of_halves(bits: vec2u) -> Value {
  var words = array<u32, VALUE_WORDS>();
  words[0] = bits.x;
  words[VALUE_WORDS - 1u] = bits.y;
  return number_unpack(words);
}

fn lift(number: Value, index: u32) -> Value {
  if FLOAT { return of_halves(float_rank(vec2u(number) ^ FLOAT_FLIPS, WIDE)); }
  return number ^ of_halves(INTEGER_FLIPS);
}

fn value_unpack(words: array<u32, VALUE_WORDS>) -> Value { return lift(number_unpack(words), 0u); }

fn value_pack(merit: Value) -> array<u32, VALUE_WORDS> {
  if FLOAT { return number_pack(of_halves(float_of_rank(vec2u(merit), WIDE) ^ FLOAT_FLIPS)); }
  return number_pack(merit ^ of_halves(INTEGER_FLIPS));
}

fn identity() -> Value { return Value(); }

fn combine(a: Value, b: Value) -> Value {
  let first = vec2u(a);
  let second = vec2u(b);
  return select(max(a, b), select(a, b, (first.y < second.y) | ((first.y == second.y) & (first.x < second.x))), WIDE);
}
