#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "core/ports.hpp"

namespace upsweep::core {

/// A storage binding as WGSL sees it: an array of words, atomic words or vectors of words.
struct StorageVariable {
  std::string name;
  bool atomic = false;
  std::uint32_t vector = 1;
  bool has_bases = true; ///< Otherwise its ports start where it does.
  bool strays = false;   ///< See TestSwitches::stray_accesses.

  std::string element_type() const;
};

/// Which of a port's functions use a variable.
struct Serves {
  bool elements = true; ///< All but the next.
  bool vectors = true;  ///< `NAME_read_vector`.
};

/// The WGSL of those of the port's functions (see ports.hpp) that `user` mentions. With
/// `bounded`, stores check the port's length. Every vector of the port starts `phase` bytes into an
/// element of the variable, if that is known.
std::string accessors(const Port& port, bool bounded, const StorageVariable& variable,
                      std::optional<std::uint32_t> phase, Serves serves, std::string_view user);

} // namespace upsweep::core
