// The order of tokens of one word.

#include "sort/network/state.wgsl"

alias Token = u32;

fn token_of_word(word: u32) -> Token { return word; }
fn low_word(token: Token) -> u32 { return token; }
fn last_token() -> Token { return 0xffffffffu; }
fn choose(a: Token, b: Token, takes_b: bool) -> Token { return select(a, b, takes_b); }
fn lesser(a: Token, b: Token) -> Token { return min(a, b); }
fn greater(a: Token, b: Token) -> Token { return max(a, b); }
