#pragma once

// Changes to a whole kernel's text. They keep its lines where they are.

#include <string>
#include <string_view>

namespace upsweep::core {

/// Spells out each alias where it constructs a value or is an array's element. naga's HLSL names
/// its helper functions by the type underneath, and so defines one twice for two aliases of a type.
std::string expand_aliases(std::string_view wgsl);

/// Makes each statement `bindingN[i][c] = v;` load, change and store the whole vector. See
/// TestSwitches::whole_vector_stores.
std::string widen_component_stores(std::string_view wgsl);

} // namespace upsweep::core
