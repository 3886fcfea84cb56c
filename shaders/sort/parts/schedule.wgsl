// The words of a long sort's `schedule`, which the GPU writes once it has counted the digits. The
// first two give every pass its digit, in 4 bits.
//
// A hybrid sort has EARLY passes before its shortcut's finish. Without the shortcut, those are
// simply the first passes. Then come all passes again, as the LATE ones. The first of those run only
// if the shortcut fails. Any other sort has only LATE passes.

const EARLY = 0u;
const LATE = 1u;
const SORTED_BITS = 2u; // The bits of a whole 32-bit key that the passes sort by.

const NO_DIGIT = 15u;
const NO_PASSES = 0xffffffffu;
const ALL_PASSES = 0x76543210u;
