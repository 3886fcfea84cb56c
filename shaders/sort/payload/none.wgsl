// Keys alone.
//
// Each file of this folder defines:
//
//     PAYLOAD_NEEDS_TOKENS     whether `store_payload` reads `tokens`
//     load_payload()           starts the loads, once the keys are ranked
//     store_payload()          writes to `destinations`
//     read_payload(index), write_payload(index, word)      the same for one key, for a repair

const PAYLOAD_NEEDS_TOKENS = false;

fn load_payload() {}
fn store_payload() {}
fn read_payload(index: u32) -> u32 { return 0u; }
fn write_payload(index: u32, word: u32) {}
