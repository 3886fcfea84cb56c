#pragma once

#include <algorithm>
#include <atomic>
#include <chrono>
#include <functional>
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

  /// The answer, if it has come. It polls the instance once, and does not wait.
  std::optional<T> poll(WGPUInstance instance) const {
    if (!answer_->ready) wgpuInstanceProcessEvents(instance);
    return answer_->ready ? answer_->value : std::nullopt;
  }

  T wait(WGPUInstance instance) const { return *wait(instance, {}); }

  /// Gives up when `stop` returns true. Spins while a prompt answer matters, then sleeps for a
  /// small share of the time waited, which leaves the cores to a software device.
  std::optional<T> wait(WGPUInstance instance, const std::function<bool()>& stop) const {
    using namespace std::chrono_literals;
    const auto start = std::chrono::steady_clock::now();
    if (!answer_->ready) wgpuInstanceProcessEvents(instance);
    while (!(stop && stop())) {
      if (answer_->ready) return answer_->value;
      const auto waited = std::chrono::steady_clock::now() - start;
      if (waited < 5ms) {
        std::this_thread::yield();
      } else {
        std::this_thread::sleep_for(std::min<std::chrono::nanoseconds>(waited / 128, 50ms));
      }
      wgpuInstanceProcessEvents(instance);
    }
    return std::nullopt;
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
