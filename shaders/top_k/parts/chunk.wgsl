// Radix selection by `params.chunks` workgroups for each row, with a dispatch for each pass.
//
//     brackets   each workgroup's copy of its row's bracket
//     totals     for each row and pass, the counters of all its chunks added up
//     sums       for each workgroup, its accumulated counters in the last pass that it counted

#include "top_k/parts/bracket.wgsl"
#include "value/grid.wgsl"

struct Chunk {
  row: Row,
  index: u32,
  begin: u32,
  end: u32,
}

// Chunks are whole tiles, and share a row's true length evenly.
fn chunk_of(group: u32) -> Chunk {
  let row = row_at(group / params.chunks);
  let index = group % params.chunks;
  let size = ceil_div(ceil_div(padded_length(row), TILE), params.chunks) * TILE;
  return Chunk(row, index, index * size, min((index + 1u) * size, padded_length(row)));
}

fn totals_at(row: u32, turn: u32) -> u32 { return (row * params.turns + turn) * (BINS + 1u); }

fn store_bracket(group: u32, bracket: Bracket) {
  let low = key_pack(bracket.low);
  let high = key_pack(bracket.high);
  brackets_write(group, array<u32, 8>(low[0], low[KEYS_WORDS - 1u], high[0], high[KEYS_WORDS - 1u],
                                      bracket.is_done, bracket.bin, bracket.better, bracket.within));
}

// The bracket that the passes before `params.turn` leave. All of a row's workgroups work it out.
fn resume(group: u32, row: Row) -> Bracket {
  if thread == 0u {
    let words = brackets_read(group);
    chosen = Bracket(with_key_word(Key(words[0]), 1u, words[1]), with_key_word(Key(words[2]), 1u, words[3]),
                     words[4], words[5], words[6], words[7]);
  }
  var bracket = workgroupUniformLoad(&chosen);
  if (params.turn != 0u) & (bracket.is_done == 0u) {
    let first = totals_at(row.index, params.turn - 1u);
    for (var i = 0u; i < BINS_PER_THREAD; i++) { // unroll
      atomicStore(&counters[i * THREADS + thread], totals_load(first + i * THREADS + thread));
    }
    if thread == THREADS - 1u { atomicStore(&counters[BINS], totals_load(first + BINS)); }
    workgroupBarrier();
    bracket = narrowed(row, bracket);
  }
  return bracket;
}
