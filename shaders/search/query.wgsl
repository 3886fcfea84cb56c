// A thread's query. Its result is the number of keys that it `passes`.

#include "value/compare.wgsl"

var<private> query: Words;

fn passes(key: Words) -> bool {
#if UPPER_BOUND
  return !goes_before(query, key);
#else
  return goes_before(key, query);
#endif
}
