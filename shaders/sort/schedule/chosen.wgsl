// The uniform `schedule` gives the pass its digit, or none.

#include "sort/parts/schedule.wgsl"

fn pass_runs() -> bool { return pass_digit() != NO_DIGIT; }
fn pass_digit() -> u32 { return (schedule[params.schedule_word] >> (params.pass_index * 4u)) % 16u; }
fn scheduled_bits() -> u32 { return schedule[SORTED_BITS]; }
