#pragma once

#include <chrono>
#include <memory>
#include <optional>
#include <thread>
#include <utility>

#include "upsweep/webgpu.hpp"

namespace upsweep::host {

/// The answer to an asynchronous WebGPU call. It may be dropped before the callback has run.
template <class T> class Pending {
public:
  /// The userdata for one callback, which must pass it to `resolve`.
  void* promise() const { return new Shared{answer_}; }
  static void resolve(void* promise, T value) {
    const std::unique_ptr<Shared> answer{static_cast<Shared*>(promise)};
    **answer = std::move(value);
  }

  /// Spins while a prompt answer matters, then sleeps for a small share of the time waited, which
  /// leaves the cores to a software device.
  T wait(WGPUInstance instance) const {
    using namespace std::chrono_literals;
    const auto start = std::chrono::steady_clock::now();
    std::optional<T>& answer = *answer_;
    if (!answer) wgpuInstanceProcessEvents(instance);
    while (!answer) {
      const auto waited = std::chrono::steady_clock::now() - start;
      if (waited < 5ms) {
        std::this_thread::yield();
      } else {
        std::this_thread::sleep_for(waited / 128);
      }
      wgpuInstanceProcessEvents(instance);
    }
    return *answer;
  }

private:
  using Shared = std::shared_ptr<std::optional<T>>;
  Shared answer_ = std::make_shared<std::optional<T>>();
};

} // namespace upsweep::host
