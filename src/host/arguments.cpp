#include "host/arguments.hpp"

#include "core/wgsl_type.hpp"

namespace upsweep::host {
namespace {

/// An address on the host, or an offset into a buffer.
std::uint64_t start(const Input& array) {
  if (array.resident()) return array.view().offset;
  return reinterpret_cast<std::uintptr_t>(array.host().data());
}

bool overlap(const Input& a, const Input& b) {
  return !a.empty() && !b.empty() && a.view().buffer == b.view().buffer &&
         start(a) < start(b) + b.size() && start(b) < start(a) + a.size();
}

} // namespace

Status check_arrays(const std::vector<HostArray>& arrays) {
  for (const HostArray& array : arrays) {
    const std::uint64_t size = array.bytes.size();
    if (size == array.count * array.element_size) continue;
    if (array.element_size == 0) {
      return invalid(array.name, " is given, but the descriptor does not ask for it");
    }
    if (size % array.element_size != 0) {
      return invalid(array.name, " has ", size, " bytes, which is not a whole number of ",
                     array.element_size, "-byte elements");
    }
    return invalid(array.name, " has ", size / array.element_size, " elements of ",
                   array.element_size, " bytes, but needs ", array.count);
  }
  for (const HostArray& array : arrays) {
    for (const HostArray& other : arrays) {
      if (!array.output || &array == &other || !overlap(array.bytes, other.bytes)) continue;
      const bool in_place = array.in_place_of == other.name &&
                            start(array.bytes) == start(other.bytes) &&
                            array.bytes.size() == other.bytes.size();
      if (!in_place) {
        return invalid(array.name, " overlaps ", other.name,
                       "; an output must be apart, or be exactly its own input");
      }
    }
  }
  return {};
}

std::uint64_t element_size(const std::string& wgsl_type, const SnippetScope& scope,
                           std::uint64_t otherwise) {
  if (wgsl_type.empty()) return otherwise;
  const auto layout = core::wgsl_layout(wgsl_type, scope.declarations);
  return layout ? layout->stride() : otherwise;
}

} // namespace upsweep::host
