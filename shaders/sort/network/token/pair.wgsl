// A key's position, and a bit range of up to 32 bits.

#include "sort/network/by_position.wgsl"

alias Token = vec2u;

fn token_of(key: Key, at: u32) -> Token { return Token(at, field_word(key, 0u)); }

fn is_less(a: Token, b: Token) -> bool { return (a.y < b.y) | ((a.y == b.y) & (a.x < b.x)); }

fn token_of_word(word: u32) -> Token { return Token(word); }
fn low_word(token: Token) -> u32 { return token.x; }
fn last_token() -> Token { return Token(0xffffffffu); }
fn choose(a: Token, b: Token, takes_b: bool) -> Token { return select(a, b, takes_b); }
fn lesser(a: Token, b: Token) -> Token { return choose(a, b, is_less(b, a)); }
fn greater(a: Token, b: Token) -> Token { return choose(b, a, is_less(b, a)); }
