// Ranking that is stable on any device.
//
// Each file of this folder defines these steps, which the whole workgroup takes in this order:
//
//     prepare_ranking()          before the keys are loaded
//     start_ranking() -> bool    false if the tile must be ranked in another way
//     count_digits() -> u32      to thread d, how many keys have digit d
//     rank_keys(count) -> u32    to thread d, the first slot of digit d
//     place_tokens()             leaves the tokens in `staging` by slot, after a barrier
//     take_token(item)           reads the token in one of the thread's slots; or else
//     skip_tokens()              says that none will be read
//     stage(item, word); barrier; staged(item)      moves a word from each position to its slot
//     ranking_holds() -> bool    false if the order was not stable after all

#include "sort/parts/split.wgsl"

var<private> bucket_start: u32;

fn prepare_ranking() {}

fn start_ranking() -> bool {
  stage_tokens();
  sort_tokens_exactly();
  forget_addresses();
  return true;
}

fn count_digits() -> u32 {
  let bucket = find_bucket();
  bucket_start = bucket.start;
  return bucket.count;
}

fn rank_keys(count: u32) -> u32 { return bucket_start; }
fn place_tokens() {}
fn take_token(item: u32) -> u32 { return atomicLoad(&staging[item * THREADS + thread]); }
fn skip_tokens() {}

// The thread's `tokens` say where the key in each of its slots came from.
fn stage(item: u32, word: u32) {
  if item == 0u { forget_addresses(); }
  atomicStore(&staging[position(item)], word);
}

fn staged(item: u32) -> u32 { return atomicLoad(&staging[token_position(tokens[item])]); }

fn ranking_holds() -> bool { return true; }
