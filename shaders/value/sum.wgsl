// What scans combine: a monoid's Value or, if SEGMENTED, that and a count of segment heads. A head
// cuts off all before it, which is associative too (Schwartz, 1980).

#if SEGMENTED
struct Sum { value: Value, heads: u32 }

fn empty_sum() -> Sum { return Sum(identity(), 0u); }

fn join(a: Sum, b: Sum) -> Sum {
  var value = b.value;
  if b.heads == 0u { value = combine(a.value, b.value); }
  return Sum(value, a.heads + b.heads);
}

fn sum_pack(sum: Sum) -> array<u32, SUM_WORDS> {
  let value = value_pack(sum.value);
  var words = array<u32, SUM_WORDS>();
  for (var w = 0u; w < VALUE_WORDS; w++) { // unroll
    words[w] = value[w];
  }
  words[VALUE_WORDS] = sum.heads;
  return words;
}

fn sum_unpack(words: array<u32, SUM_WORDS>) -> Sum {
  var value = array<u32, VALUE_WORDS>();
  for (var w = 0u; w < VALUE_WORDS; w++) { // unroll
    value[w] = words[w];
  }
  return Sum(value_unpack(value), words[VALUE_WORDS]);
}
#else
alias Sum = Value;

fn empty_sum() -> Sum { return identity(); }
fn join(a: Sum, b: Sum) -> Sum { return combine(a, b); }
fn sum_pack(sum: Sum) -> array<u32, SUM_WORDS> { return value_pack(sum); }
fn sum_unpack(words: array<u32, SUM_WORDS>) -> Sum { return value_unpack(words); }
#endif

// What comes before the first element.
fn initial() -> Sum {
#if HAS_INITIAL
  return sum_unpack(initial_read(0u));
#else
  return empty_sum();
#endif
}
