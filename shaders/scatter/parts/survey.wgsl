// The words of the uniform `survey`, which buckets/survey.wgsl writes.

const BY_BUCKETS = 0u;     // Zero if scatter/accumulate.wgsl takes the elements instead.
const SHIFT = 1u;          // Of scatter/parts/limbs.wgsl.
const LOW_LIMB = 2u;       // Most terms fit this limb and the next.
const LEAST_EXPONENT = 3u; // Of the terms whose lowest bit is in that limb, as an f32 stores it.
