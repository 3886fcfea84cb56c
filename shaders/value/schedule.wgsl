// The words of a long sort's `schedule`. Each gives every pass its digit, in 4 bits.

const FULL_SORT = 0u;
const SHORTCUT = 1u; // A hybrid sort's top passes.
const RESERVE = 2u;  // What FULL_SORT becomes if the shortcut fails.

const NO_DIGIT = 15u;
const NO_PASSES = 0xffffffffu;
const ALL_PASSES = 0x76543210u;
