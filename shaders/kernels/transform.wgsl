// Writes a function of the inputs to `output`, which may be one of them. The planner supplies the
// functions that tile/map.wgsl calls.

#include "tile/map.wgsl"
