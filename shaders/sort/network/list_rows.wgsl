// Cuts rows into the chunks of sort/parts/chunk.wgsl. A short last row may leave some empty.

fn run(group: u32) {
  let index = group * THREADS + thread;
  if index >= work.count { return; }
  let begin = index / params.chunks_in_row * params.row_length;
  let end = min(begin + params.row_length, elements_load(0u));
  chunks_write(index, array(begin, end, min(begin + index % params.chunks_in_row * params.chunk_keys, end)));
}
