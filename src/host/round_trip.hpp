#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "upsweep/host/device.hpp"

namespace upsweep::host {

/// One call of any primitive on host arrays, as its table describes it. The GPU buffers are kept
/// from call to call, so only one may run on a device at a time.
///
/// A primitive whose Args have a `first_index` is streamed in chunks. Its `initial` then gets the
/// one-element output of the chunk before, and `accumulate` is set from the second chunk on.
class RoundTrip {
public:
  RoundTrip(const Device& device, const detail::Call& call)
      : device_(device), call_(call), slots_(call.table.arguments.size()) {}

  /// Takes the arrays. Refuses wrong names, sizes, indices and offsets, and overlapping outputs.
  Status check(const Arrays& arrays);
  /// Uploads, submits and downloads. Returns the output count if there is one, or else count().
  Result<std::size_t> run();

  std::uint64_t count() const { return count_; }
  /// Empty if it was not given.
  Input input(std::string_view name) const;
  WritableBytes host_output(std::string_view name) const;
  bool has_resident_array() const;
  /// Whether a run that failed may have changed host memory.
  bool has_downloaded() const { return has_downloaded_; }

private:
  /// What one of the table's arguments has.
  struct Slot {
    std::optional<Input> array;
    WritableBytes download; ///< The same, if it is an output in host memory.
    View buffer;            ///< Where a host array goes on the device, or else the Args' own view.
  };

  Status check_overlaps() const;
  Status take_buffers(std::uint64_t chunk);
  Result<View> take_buffer(std::uint64_t bytes);
  Result<std::size_t> run_chunk(std::uint64_t first, std::uint64_t length, const View& carry);
  template <class T> T* option(std::string_view name) const;

  const Device& device_;
  const detail::Call& call_;
  std::vector<Slot> slots_;
  std::uint64_t count_ = 0;
  std::size_t buffers_taken_ = 0;
  bool has_downloaded_ = false;
};

/// How many elements of this size go to the device at once: at least one.
std::uint64_t chunk_length(const Device& device, std::uint64_t element_size);

/// Runs a checked sort. Host arrays that the device has no room for are sorted in runs.
Status sort_any_length(const Device& device, const SortDescriptor& descriptor,
                       std::optional<BitRange> bits, RoundTrip& trip);

} // namespace upsweep::host
