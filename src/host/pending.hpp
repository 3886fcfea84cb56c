#pragma once

#include <atomic>
#include <chrono>
#include <memory>
#include <optional>
#include <thread>
#include <utility>

#include "upsweep/webgpu.hpp"

namespace upsweep::host {

/// The answer to an asynchronous WebGPU call. It may be dropped before the callback has run,
/// and that may run on any thread that polls the instance.
template <class T> class Pending {
public:
  /// The userdata for one callback, which must pass it to `resolve`.
  void* promise() const {
    void* const promise = new Shared{answer_};
    ++handovers_;
    return promise;
  }
  static void resolve(void* promise, T value) {
    --handovers_;
    const std::unique_ptr<Shared> answer{static_cast<Shared*>(promise)};
    (*answer)->value = std::move(value);
    (*answer)->ready = true;
  }

  /// Spins while a prompt answer matters, then sleeps for a small share of the time waited, which
  /// leaves the cores to a software device.
  T wait(WGPUInstance instance) const {
    using namespace std::chrono_literals;
    const auto start = std::chrono::steady_clock::now();
    if (!answer_->ready) wgpuInstanceProcessEvents(instance);
    while (!answer_->ready) {
      const auto waited = std::chrono::steady_clock::now() - start;
      if (waited < 5ms) {
        std::this_thread::yield();
      } else {
        std::this_thread::sleep_for(waited / 128);
      }
      wgpuInstanceProcessEvents(instance);
    }
    return *answer_->value;
  }

private:
  struct Answer {
    std::optional<T> value;
    std::atomic<bool> ready = false;
  };
  using Shared = std::shared_ptr<Answer>;
  // Orders a promise before its callback. The runtime's locks do too, unseen by ThreadSanitizer.
  static inline std::atomic<int> handovers_ = 0;
  Shared answer_ = std::make_shared<Answer>();
};

} // namespace upsweep::host
