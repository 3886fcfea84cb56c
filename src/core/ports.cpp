#include "core/ports.hpp"

#include <algorithm>
#include <numeric>

#include "core/accessors.hpp"
#include "core/arithmetic.hpp"
#include "core/text.hpp"

namespace upsweep::core {
namespace {

using Binding = PortLayout::Binding;

bool writes(const Port& port) {
  return port.access == Access::write || port.access == Access::atomic;
}

// The most words that a binding's vectors could have, or zero if the port's are not whole words.
std::uint32_t contiguous_words(const Port& port) {
  const Array& array = port.array;
  const std::uint32_t bytes =
      array.packed() ? port.vector * array.bytes : std::gcd(array.bytes, array.stride);
  if (port.vector == 0 || port.access == Access::atomic || bytes % 4 != 0) return 0;
  return std::gcd(bytes / 4, 4U);
}

// The same, where the port starts.
std::uint32_t aligned_words(const Port& port) {
  std::uint32_t words = std::max(contiguous_words(port), 1U);
  while (words > 1 && port.array.offset % (std::uint64_t{words} * 4) != 0) words /= 2;
  return words;
}

// A vector binding ends on a whole vector, so the buffer must have room for the last one.
std::uint32_t vector_words(const Port& port, const Capabilities& device) {
  const Array& array = port.array;
  std::uint32_t words = aligned_words(port);
  const std::uint64_t room = std::min(
      array.buffer_size, round_down(array.offset, binding_alignment) + device.max_binding_bytes);
  while (words > 1 && round_up(array.end(), std::uint64_t{words} * 4) > room) words /= 2;
  return words;
}

Binding own_binding(std::span<const Port> ports, std::size_t index, const Capabilities& device,
                    bool general) {
  const Port& port = ports[index];
  // A dispatch cannot use one buffer as writable and as read-only, even in disjoint ranges.
  const bool writable = std::ranges::any_of(ports, [&](const Port& other) {
    return other.array.buffer == port.array.buffer && writes(other);
  });
  Binding binding;
  binding.ports = {index};
  binding.type = port.access == Access::uniform ? BindingType::uniform
                 : writable                     ? BindingType::storage
                                                : BindingType::read_only_storage;
  binding.vector = general ? 1 : vector_words(port, device);
  const std::uint64_t begin = round_down(port.array.offset, binding_alignment);
  const std::uint64_t end = round_up(port.array.end(), std::uint64_t{binding.vector} * 4);
  binding.range = {port.array.buffer, begin, end - begin};
  return binding;
}

bool collide(const Binding& a, const Binding& b, bool at_any_offsets) {
  const bool overlap = a.range.offset < b.range.offset + b.range.size &&
                       b.range.offset < a.range.offset + a.range.size;
  return a.type == BindingType::storage && b.type == BindingType::storage &&
         a.range.buffer == b.range.buffer && (overlap || at_any_offsets);
}

void absorb(Binding& into, const Binding& other) {
  const std::uint64_t end =
      std::max(into.range.offset + into.range.size, other.range.offset + other.range.size);
  into.range.offset = std::min(into.range.offset, other.range.offset);
  into.range.size = end - into.range.offset;
  into.vector = std::min(into.vector, other.vector);
  into.ports.insert(into.ports.end(), other.ports.begin(), other.ports.end());
}

// Narrow elements share words, so they are stored by atomics unless every vector has one writer.
bool needs_atomics(std::span<const Port> ports, const Binding& binding) {
  return std::ranges::any_of(binding.ports, [&](std::size_t index) {
    const Port& port = ports[index];
    return port.access == Access::atomic ||
           (writes(port) && port.array.narrow() && binding.vector == 1);
  });
}

// A call in place reaches one array through two ports, which are not neighbours.
Error too_large(std::span<const Port> ports, const Binding& binding, const Capabilities& device) {
  std::vector<Array> arrays;
  std::string names;
  for (const std::size_t port : binding.ports) {
    const Array& array = ports[port].array;
    if (std::ranges::any_of(arrays, [&](const Array& other) { return same_place(array, other); }))
      continue;
    names += cat(arrays.empty() ? "" : " and ", array.name);
    arrays.push_back(array);
  }
  return {
      ErrorCode::limit_exceeded,
      cat(names,
          arrays.size() > 1 ? ": as neighbours they share a binding, of " : ": needs a binding of ",
          binding.range.size, " bytes; the device's maxStorageBufferBindingSize is ",
          device.max_binding_bytes)};
}

// Without snippets' buffers, only a transform's inputs can be too many.
Status check_total(std::span<const Port> ports, std::uint32_t storage_buffers,
                   const Capabilities& device) {
  if (storage_buffers <= device.max_storage_buffers) return {};
  const bool has_snippet_buffers = std::ranges::count(ports, "user0", &Port::name) != 0;
  return Error{ErrorCode::limit_exceeded,
               cat(has_snippet_buffers ? "wgsl.buffers" : "inputs", ": with these, the call needs ",
                   storage_buffers,
                   " storage buffers, and the device's maxStorageBuffersPerShaderStage is ",
                   device.max_storage_buffers,
                   "; ask the adapter for a higher limit, or join buffers into one of structs")};
}

Status check(std::span<const Port> ports, std::span<const Binding> bindings,
             const Capabilities& device) {
  std::uint32_t storage_buffers = 0;
  for (const Binding& binding : bindings) {
    if (binding.type == BindingType::uniform) {
      for (const Port& port : ports) {
        if (port.array.buffer != binding.range.buffer || !writes(port)) continue;
        return Error{ErrorCode::invalid_argument,
                     cat(ports[binding.ports[0]].array.name, ": shares a buffer with ",
                         port.array.name,
                         ", which is written; WebGPU needs uniforms in another buffer")};
      }
      continue;
    }
    ++storage_buffers;
    if (binding.range.size > device.max_binding_bytes) return too_large(ports, binding, device);
  }
  return check_total(ports, storage_buffers, device);
}

} // namespace

Status check_storage_buffers(std::span<const Port> ports, std::uint32_t more,
                             const Capabilities& device) {
  for (auto port = ports.begin(); port != ports.end(); ++port) {
    const auto is_same = [&](const Port& earlier) {
      return same_place(earlier.array, port->array) && writes(*port);
    };
    if (port->access != Access::uniform && std::none_of(ports.begin(), port, is_same)) ++more;
  }
  return check_total(ports, more, device);
}

Result<PortLayout> PortLayout::create(std::span<const Port> ports, const Capabilities& device,
                                      bool general) {
  PortLayout layout;
  layout.general_ = general;
  layout.ports_ = ports;
  for (std::size_t port = 0; port < ports.size(); ++port) {
    // The bindings so far are disjoint, so whatever collides with the union collides with this one.
    const Binding own = own_binding(ports, port, device, general);
    Binding merged = own;
    std::erase_if(layout.bindings_, [&](const Binding& other) {
      if (!collide(own, other, general)) return false;
      absorb(merged, other);
      return true;
    });
    layout.bindings_.push_back(std::move(merged));
  }
  if (Status usable = check(ports, layout.bindings_, device); !usable) return usable.error();
  layout.binding_of_.resize(ports.size());
  for (std::size_t index = 0; index < layout.bindings_.size(); ++index) {
    Binding& binding = layout.bindings_[index];
    binding.atomic = needs_atomics(ports, binding);
    for (const std::size_t port : binding.ports) layout.binding_of_[port] = index;
  }
  layout.vectors_of_ = layout.binding_of_;
  if (!general) layout.add_vector_bindings(device);
  return layout;
}

// Where a buffer ends inside a vector, words serve a port's single elements. If the port only reads
// and the device has a binding to spare, the same range as vectors serves its whole ones.
void PortLayout::add_vector_bindings(const Capabilities& device) {
  std::size_t used = bindings_.size();
  for (const Binding& binding : bindings_) used -= binding.type == BindingType::uniform ? 1 : 0;
  for (std::size_t port = 0; port < ports_.size(); ++port) {
    Binding again = bindings_[binding_of_[port]];
    const std::uint32_t words = aligned_words(ports_[port]);
    const Array& array = ports_[port].array;
    if (again.type != BindingType::read_only_storage || again.vector == words ||
        array.length < ports_[port].vector || !array.packed() || used >= device.max_storage_buffers)
      continue;
    again.vector = words;
    vectors_of_[port] = bindings_.size();
    bindings_.push_back(std::move(again));
    ++used;
  }
}

std::vector<Range> PortLayout::ranges() const {
  std::vector<Range> ranges(bindings_.size());
  std::ranges::transform(bindings_, ranges.begin(), &Binding::range);
  return ranges;
}

std::vector<BindingType> PortLayout::types() const {
  std::vector<BindingType> types(bindings_.size());
  std::ranges::transform(bindings_, types.begin(), &Binding::type);
  return types;
}

std::uint32_t PortLayout::base(std::size_t port) const {
  const Array& array = ports_[port].array;
  const std::uint64_t bytes = array.offset - bindings_[binding_of_[port]].range.offset;
  return static_cast<std::uint32_t>(array.narrow() ? bytes : bytes / 4);
}

// Where the port's vectors start in the binding's words or vectors, in bytes.
std::optional<std::uint32_t> PortLayout::phase(std::size_t port) const {
  if (bindings_[vectors_of_[port]].vector > 1) return 0;
  const Port& own = ports_[port];
  if (general_ || !own.array.narrow() || contiguous_words(own) == 0) return std::nullopt;
  return static_cast<std::uint32_t>(own.array.offset % 4);
}

// Usually every base is zero, and not adding them saves an instruction for each access.
bool PortLayout::has_bases() const {
  for (std::size_t port = 0; port < ports_.size(); ++port) {
    if (base(port) != 0) return true;
  }
  return general_;
}

std::string PortLayout::key() const {
  std::string key = general_ ? "general;" : has_bases() ? "bases;" : "";
  for (std::size_t index = 0; index < ports_.size(); ++index) {
    const Port& port = ports_[index];
    const Binding& binding = bindings_[binding_of_[index]];
    key += cat(port.name, port.type, ":", port.array.bytes, ",", port.array.stride, ",",
               port.vector, ",", binding_of_[index], ",", static_cast<int>(binding.type),
               static_cast<int>(port.access), static_cast<int>(is_bounded(port)),
               static_cast<int>(binding.atomic), binding.vector, phase(index).value_or(0), ",",
               vectors_of_[index], bindings_[vectors_of_[index]].vector, ";");
  }
  return key;
}

std::string PortLayout::wgsl(std::uint32_t first_binding, std::string_view user,
                             const TestSwitches& testing) const {
  std::string text;
  for (std::size_t index = 0; index < bindings_.size(); ++index) {
    const Binding& binding = bindings_[index];
    text += cat("@group(0) @binding(", first_binding + index, ") ");
    if (binding.type == BindingType::uniform) {
      const Port& port = ports_[binding.ports[0]];
      text += cat("var<uniform> ", port.name, ": ", port.type, ";\n");
      continue;
    }
    const StorageVariable variable{cat("binding", first_binding + index), binding.atomic,
                                   binding.vector, has_bases(), testing.stray_accesses};
    text += cat("var<storage, ", binding.type == BindingType::storage ? "read_write" : "read", "> ",
                variable.name, ": array<", variable.element_type(), ">;\n");
    for (const std::size_t port : binding.ports) {
      const Serves serves{binding_of_[port] == index, vectors_of_[port] == index};
      text +=
          accessors(ports_[port], is_bounded(ports_[port]), variable, phase(port), serves, user);
    }
  }
  return text;
}

} // namespace upsweep::core
