#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "data/column.hpp"
#include "upsweep/host/device.hpp"

namespace upsweep::bench {

/// Where a case's elements and their count lie.
struct Layout {
  std::uint64_t offset = 0; ///< Elements before each view.
  bool gpu_count = false;
  std::uint64_t capacity = 0; ///< Of a GPU count; zero means the count itself.
};

/// The GPU arrays of one case on one input. The first failure to make one is kept for status(),
/// so that a case can name its arrays inside its arguments.
class Arrays {
public:
  Arrays(host::Device device, std::uint64_t count, const Layout& layout);

  /// An array that the call only reads.
  View input(const Column& data);
  /// An array that the call reads and overwrites. It is a result.
  View in_place(const Column& data);
  /// A result as long as the input, or of `count` elements.
  View output(Type type) { return output(type, count_); }
  View output(Type type, std::uint64_t count);
  /// The input's length, on the host or on the GPU.
  Count count();
  Status status() const { return status_; }

  /// Brings back what the call overwrote, and clears its outputs.
  Status reset() const;
  /// Sends all inputs again.
  Status upload() const;
  /// The results, in the order that they were declared in. Each call reuses the same Columns.
  Result<std::vector<Column>> download();

  /// Keeps the results on the GPU, once they are known to be right.
  Status remember();
  /// Whether the results have the remembered bits, which spares a download and a check.
  bool same_as_remembered() const;

private:
  struct Array {
    Type type = Type::u32;
    std::uint64_t count = 0;
    bool is_result = false;
    std::optional<Column> data;
    host::DeviceBuffer buffer;
    View view;
    std::optional<host::DeviceBuffer> original;
    std::optional<host::DeviceBuffer> remembered;
    std::optional<Column> downloaded;
  };

  View add(Array array);
  Status allocate(Array& array) const;
  Result<host::DeviceBuffer> clone(const host::DeviceBuffer& buffer) const;
  bool equal(const host::DeviceBuffer& a, const host::DeviceBuffer& b) const;

  host::Device device_;
  std::uint64_t count_;
  Layout layout_;
  std::vector<Array> arrays_;
  Status status_;
};

} // namespace upsweep::bench
