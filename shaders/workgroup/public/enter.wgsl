// The files of this folder are for users' own kernels. src/primitives/workgroup.cpp keeps what their
// `public_` declarations need, and puts the user's name in place of "public".

#include "subgroup/lanes.wgsl"

alias public_Invocation = Invocation;

fn public_enter(invocation: Invocation) -> u32 {
  enter(invocation);
  return thread;
}
