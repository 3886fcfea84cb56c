// argmin and argmax, on the Numbers of value/operators.wgsl.

fn wins_over(a: Number, b: Number) -> bool {
  return !is_not_a_number(b) & (is_not_a_number(a) | select(less(b, a), less(a, b), OP_ARGMIN));
}

fn worst() -> Number {
  let greatest = select(number(ALL, select(ALL, ~SIGN, SIGNED)), number(0u, INFINITY), FLOAT);
  let least = number(0u, select(select(0u, SIGN, SIGNED), SIGN | INFINITY, FLOAT));
  return select(least, greatest, OP_ARGMIN);
}

struct Value { number: Number, index: u32 }

fn lift(a: Number, index: u32) -> Value { return Value(a, index); }
fn identity() -> Value { return Value(worst(), ALL); }

fn combine(a: Value, b: Value) -> Value {
  if wins_over(b.number, a.number) | (!wins_over(a.number, b.number) & (b.index < a.index)) { return b; }
  return a;
}
