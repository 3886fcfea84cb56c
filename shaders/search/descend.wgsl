// Searches the `key_count` keys through their tree: the top level in workgroup memory, and then a
// node of each level. That reads a third as many sectors as bisecting the keys.

#include "search/levels.wgsl"
#include "search/query.wgsl"

// The top level but for its last entry, as a binary heap from node 1 on. In rising order, all the
// first steps' entries would share a bank.
var<workgroup> heap: array<Words, 1u << MOST_HEAP_BITS>;

fn load_heap() {
  for (var node = thread + 1u; node < (1u << params.heap_bits); node += THREADS) {
    let depth = firstLeadingBit(node);
    let entry = ((2u * (node - (1u << depth)) + 1u) << (params.heap_bits - depth - 1u)) - 1u;
    heap[node] = tree_read(min(entry, last_entry(params.levels, key_count)));
  }
  workgroupBarrier();
}

fn passed_in_heap() -> u32 {
  var node = 1u;
  for (var depth = 0u; depth < MOST_HEAP_BITS; depth++) { // unroll
    if depth < params.heap_bits { node = 2u * node + u32(passes(heap[node])); }
  }
  return node - (1u << params.heap_bits);
}

fn passed_in(node: array<Words, FANOUT>) -> u32 {
  var passed = 0u;
  for (var k = 0u; k < FANOUT; k++) { // unroll
    passed += u32(passes(node[k]));
  }
  return passed;
}

fn descend() -> u32 {
  var first = min(passed_in_heap(), last_entry(params.levels, key_count)) * FANOUT;
  var start = 0u;
  for (var level = params.levels - 1u; level != 0u; level--) {
    start += level_length(level + 1u, params.capacity);
    first = min(first + passed_in(tree_read_vector(start + first)), last_entry(level, key_count)) * FANOUT;
  }
  if first + FANOUT <= key_count { return first + passed_in(keys_read_vector(first)); }
  var passed = first;
  for (var index = first; index < key_count; index++) { passed += u32(passes(keys_read(index))); }
  return passed;
}

fn run(group: u32) {
  if key_count != 0u { load_heap(); }
  for (var index = group * THREADS + thread; index < work.count; index += work.groups * THREADS) {
    query = queries_read(index);
    var passed = 0u;
    if key_count != 0u { passed = descend(); }
    output_store(index, passed);
  }
}
