// A key's position, and a bit range of more than 32 bits.

#include "sort/network/by_position.wgsl"

struct Token { at: u32, low: u32, high: u32 } // A vec3u would take four words.

fn token_of(key: Key, at: u32) -> Token {
  return Token(at, field_word(key, 0u), field_word(key, 32u));
}

fn is_less(a: Token, b: Token) -> bool {
  let by_low = (a.low < b.low) | ((a.low == b.low) & (a.at < b.at));
  return (a.high < b.high) | ((a.high == b.high) & by_low);
}

fn choose(a: Token, b: Token, takes_b: bool) -> Token {
  let words = select(vec3u(a.at, a.low, a.high), vec3u(b.at, b.low, b.high), takes_b);
  return Token(words.x, words.y, words.z);
}

fn token_of_word(word: u32) -> Token { return Token(word, 0u, 0u); }
fn low_word(token: Token) -> u32 { return token.at; }
fn last_token() -> Token { return Token(0xffffffffu, 0xffffffffu, 0xffffffffu); }
fn lesser(a: Token, b: Token) -> Token { return choose(a, b, is_less(b, a)); }
fn greater(a: Token, b: Token) -> Token { return choose(b, a, is_less(b, a)); }
