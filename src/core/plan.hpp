#pragma once

// What the core hands to an executor: plain data that names no primitive.

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "upsweep/program.hpp"
#include "upsweep/route.hpp"
#include "upsweep/view.hpp"

namespace upsweep::core {

/// WebGPU's buffer usage flags.
namespace usage {
inline constexpr std::uint64_t uniform = 0x40;
inline constexpr std::uint64_t storage = 0x80;
inline constexpr std::uint64_t indirect = 0x100;
} // namespace usage

/// Bindings start at multiples of this, the largest alignment that a device may ask for.
inline constexpr std::uint64_t binding_alignment = 256;

/// The size of a Context's persistent buffer: a zeroed Storage buffer that lives as long as the
/// Context, where kernels note what they learn about the device.
inline constexpr std::uint64_t persistent_bytes = 16;

enum class BindingType : std::uint8_t { uniform, read_only_storage, storage };

/// Where a user's snippet lies in a kernel's source.
struct SnippetLines {
  std::string name;
  std::string text;
  std::uint32_t first_line = 0;
  std::string hint; ///< Lines to show with a compile error.
};

/// A compute shader with the entry point `main` and its bindings in group 0, numbered from 0.
struct Kernel {
  std::uint32_t id = 0; ///< Counts up from 0 in each Target; the key of a pipeline cache.
  std::string name;
  std::string source;
  std::vector<BindingType> bindings;
  std::vector<SnippetLines> snippets;
};

/// Restates the compiler's message in terms of the user's own snippet and line, if it is in one.
Error explain_compile_error(const Kernel& kernel, std::string_view message);

struct BufferId {
  enum class Kind : std::uint8_t { none, argument, scratch, parameters, persistent };

  Kind kind = Kind::none;
  Buffer argument = nullptr;
  std::uint32_t scratch = 0; ///< An index into Plan::scratch.

  bool operator==(const BufferId&) const = default;
};

struct Range {
  BufferId buffer;
  std::uint64_t offset = 0;
  std::uint64_t size = 0;
};

struct Dispatch {
  std::string label;
  std::shared_ptr<const Kernel> kernel;
  std::vector<Range> bindings;
  std::uint32_t groups_x = 0;
  std::uint32_t groups_y = 0;
  std::optional<Range> indirect; ///< Replaces the group counts.
};

struct Plan {
  std::vector<ScratchNeed> scratch;      ///< Largest first, so that plans share a workspace well.
  std::vector<std::uint32_t> parameters; ///< An immutable Uniform and Storage buffer's contents.
  std::vector<Dispatch> dispatches;
  std::vector<View> overwritten;
  Method method;
};

} // namespace upsweep::core
