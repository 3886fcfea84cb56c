#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <utility>
#include <vector>

#include "upsweep/host/array.hpp"
#include "upsweep/result.hpp"
#include "upsweep/webgpu.hpp"

namespace upsweep::host {

/// Bytes on their way from a buffer to the host. Nothing here waits for the GPU, so a frame loop
/// can start one and ask for it in later frames. Copies share it, and it may be dropped at any
/// time.
class Readback {
public:
  /// Submits a copy of the first `bytes` of a packed view, as they are after the work submitted so
  /// far. The buffer needs CopySrc usage. The device may be your own, or a Device's.
  static Result<Readback> start(WGPUInstance instance, WGPUDevice device, const View& from,
                                std::uint64_t bytes);

  /// Whether the copy has ended, well or not. It polls the instance.
  bool done() const;
  /// The bytes, valid while this Readback lives. It is an error to ask before done().
  Result<Bytes> bytes() const;
  template <class T> Result<std::vector<T>> elements() const {
    const Result<Bytes> arrived = bytes();
    if (!arrived) return arrived.error();
    std::vector<T> out(arrived->size() / sizeof(T));
    std::ranges::copy(arrived->first(out.size() * sizeof(T)), writable_bytes_of(out).begin());
    return out;
  }

private:
  struct State;
  explicit Readback(std::shared_ptr<State> state) : state_(std::move(state)) {}
  std::shared_ptr<State> state_;
};

} // namespace upsweep::host
