#pragma once

// Kernels reach memory through ports. A port is an Array under a name, for which this file
// generates bindings and functions, so that offsets, strides, vector loads and views that share a
// binding are handled once. For a port `keys` of W words an element, a kernel may call:
//
//     keys_load(i) -> u32             keys_store(i, value)           word 0, or a narrow element
//     keys_load_word(i, w) -> u32     keys_store_word(i, w, value)
//     keys_read(i) -> array<u32, W>   keys_write(i, words)
//     keys_read_vector(i) -> array<array<u32, W>, V>                 V elements from i on
//     keys_write_vector(i, elements)  keys_write_partial_vector(i, elements, count)
//     keys_add(i, value) -> u32, keys_max, keys_min, keys_or         atomic ports only
//     keys_replace(i, expected, value) -> u32                        the same: what it holds then
//
// A vector starts at a multiple of its length V, and one that is read ends within the array. The
// kernel also gets the flags HAS_KEYS and KEYS_BY_VECTORS, and the constant KEYS_WORDS. Loads are
// never uniform, since a port may share a writable binding.
//
// WGSL lets a store to one component of a vector in memory rewrite the whole vector, which would
// undo a neighbour's store. So a port that is bound as vectors has only the functions that store
// whole ones, and a kernel that calls another does not compile.
//
// A vector of narrow elements moves as whole words too, wherever its view starts.

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/array.hpp"
#include "core/target.hpp"

namespace upsweep::core {

enum class Access : std::uint8_t { read, write, atomic, uniform };

struct Port {
  std::string name;
  Array array;
  Access access = Access::read;
  /// V: elements that one invocation moves together, 16 bytes at a time where they are aligned.
  /// Zero asks for single words; any other value promises that no two invocations write one vector.
  std::uint32_t vector = 0;
  std::string type; ///< Uniform ports only: they are declared as `var<uniform> name: type`.
  /// If set, a kernel may store so many elements, and those past the array's length are dropped.
  std::optional<std::uint32_t> most;
};

/// Refuses a kernel with these ports and `more` storage buffers, if the device has too few. Views
/// that share a binding by being neighbours count apart, since that depends on their lengths.
Status check_storage_buffers(std::span<const Port> ports, std::uint32_t more,
                             const Capabilities& device);

/// The bindings that serve a dispatch's ports.
class PortLayout {
public:
  /// Ports whose bindings would collide share one. Refuses what no binding can serve. A `general`
  /// layout is slower, but its WGSL is the same for all offsets and lengths.
  static Result<PortLayout> create(std::span<const Port> ports, const Capabilities& device,
                                   bool general = false);

  std::vector<Range> ranges() const;
  std::vector<BindingType> types() const;
  /// Where the port starts in its binding: the value of the parameter `NAME_base`.
  std::uint32_t base(std::size_t port) const;
  /// Whether the port moves several parts of its vectors at once: words, or narrow elements.
  bool has_vectors(std::size_t port) const { return phase(port).has_value(); }
  /// Equal for layouts that generate the same WGSL.
  std::string key() const;
  /// The declarations, from `first_binding` on, and those functions that `user` mentions.
  std::string wgsl(std::uint32_t first_binding, std::string_view user,
                   const TestSwitches& testing) const;

  struct Binding {
    Range range;
    BindingType type = BindingType::read_only_storage;
    bool atomic = false;
    std::uint32_t vector = 1; ///< Words in the array's element type.
    std::vector<std::size_t> ports;
  };

private:
  void add_vector_bindings(const Capabilities& device);
  bool has_bases() const;
  bool is_bounded(const Port& port) const {
    return port.most && (general_ || port.array.length < *port.most);
  }
  std::optional<std::uint32_t> phase(std::size_t port) const;

  bool general_ = false;
  std::span<const Port> ports_;
  std::vector<Binding> bindings_;
  std::vector<std::size_t> binding_of_;
  std::vector<std::size_t> vectors_of_; ///< The binding that serves `NAME_read_vector`.
};

} // namespace upsweep::core
