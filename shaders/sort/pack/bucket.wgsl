// A pack is the keys between two `offsets`, which share their top `params.bucket_bits`. There are none if
// the uniform `schedule` has late passes.

#include "sort/parts/schedule.wgsl"
#include "sort/parts/sources.wgsl"

const IN_PLACE = true;

var<workgroup> bounds: vec2u;

fn find_pack(bucket: u32) -> Pack {
  var pack = Pack();
  if schedule[LATE] == NO_PASSES {
    if thread == 0u { bounds = vec2u(offsets_load(bucket), offsets_load(bucket + 1u)); }
    let found = workgroupUniformLoad(&bounds);
    choose_row(found.x, found.y - found.x);
    let top = bucket << (32u - params.bucket_bits);
    pack = Pack(found.y - found.x, with_key_word(Key(), KEY_WORDS - 1u, top),
                with_key_word(~Key(), KEY_WORDS - 1u, top | (0xffffffffu >> params.bucket_bits)));
  }
  return pack;
}
