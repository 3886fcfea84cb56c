// Lets a few workgroups take all of a pass's tiles in turn, by a zeroed counter in `status`. Such a
// pass ends at once when it has nothing to do. With LOADS_AHEAD, a workgroup also loads its next
// tile's keys while it writes this one's:
//
//     take_ticket_early(); ... share_ticket(); barrier; load_next_keys();

#include "tile/radix_tile.wgsl"

var<workgroup> ticket: u32;
var<private> own_ticket: u32; // Thread 0's.
var<private> has_ticket: bool;
var<private> has_keys: bool;

fn take_ticket() {
  if thread == 0u { own_ticket = status_add(params.ticket_word, 1u); }
}

// Returns the number of the workgroup that would have had the tile.
fn next_turn() -> u32 {
  if !has_ticket {
    take_ticket();
    share_ticket();
  }
  has_keys = has_ticket;
  has_ticket = false;
  return workgroupUniformLoad(&ticket);
}

fn take_ticket_early() {
  take_ticket();
  has_ticket = true;
}

fn share_ticket() {
  if thread == 0u { ticket = own_ticket; }
}

// Turn t is full tile t - 1: see `find_span`. Past the last turn, any tile will do.
fn load_next_keys() {
  let first = select(ticket - 1u, 0u, ticket * TILE >= work.count) * TILE + first_position;
  for (var i = 0u; i < ITEMS; i++) { // unroll
    keys[i] = key_unpack(keys_in_read(first + i * 32u));
  }
}
