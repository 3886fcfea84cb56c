// A tile's way to and from exact ranking, in a kernel that seldom needs it. Unlike
// tile/scatter.wgsl it holds no tile in registers, and reads each element again to write it. That
// is slower, but takes a driver far less time to compile.

#include "tile/outputs.wgsl"

// Four loads at a time are in flight.
const STRIDE = 4u * THREADS;

fn key_at(position: u32) -> Key {
  return key_unpack(keys_in_read(tile_first + min(position, tile_count - 1u)));
}

// As `load_keys` and `stage_tokens` do.
fn gather_tokens() {
  for (var first = thread; first < TILE; first += STRIDE) {
    var batch = array<Key, 4>();
    for (var i = 0u; i < 4u; i++) { // unroll
      batch[i] = key_at(first + i * THREADS);
    }
    for (var i = 0u; i < 4u; i++) { // unroll
      let at = first + i * THREADS;
#if KEY_IS_TOKEN
      let token = select(padding(), batch[i], at < tile_count);
#else
      let token = (select(digit_mask, digit_of(batch[i]), at < tile_count) << 16u) + at;
#endif
      if at < TILE { atomicStore(&staging[at], token); }
    }
  }
}

struct Gathered { key: Key, value: u32, destination: u32 }

fn gather(at: u32) -> Gathered {
  let token = atomicLoad(&staging[at]);
#if KEY_IS_TOKEN
  let key = token;
#else
  let key = key_at(token & 0xffffu);
#endif
  var value = tile_first + (token & 0xffffu);
#if HAS_VALUES_IN && !WIDE_VALUES
  value = values_in_load(value);
#endif
#if PACKS_NEXT_DIGIT
  value = pack_next_digit(value, next_digit(key));
#endif
  return Gathered(key, value, destination(token_digit(token), at));
}

// As `scatter_tile` does, and each thread writes the same places.
fn gather_tile() {
  for (var first = thread; first < tile_count; first += STRIDE) {
    var batch = array<Gathered, 4>();
    for (var i = 0u; i < 4u; i++) { // unroll
      batch[i] = gather(min(first + i * THREADS, tile_count - 1u));
    }
    for (var i = 0u; i < 4u; i++) { // unroll
      if first + i * THREADS < tile_count {
#if HAS_KEYS_OUT
        write_key(batch[i].destination, batch[i].key);
#endif
#if HAS_VALUES_OUT && !WIDE_VALUES
        values_out_store(batch[i].destination, batch[i].value);
#endif
      }
    }
  }
#if WIDE_VALUES
  write_wide_values();
#endif
}
