#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <span>
#include <stdexcept>
#include <string_view>

#include <cuda_runtime_api.h>

#include "column.hpp"
#include "upsweep/result.hpp"

namespace upsweep::bench {

inline void require(cudaError_t code) {
  if (code != cudaSuccess) throw std::runtime_error{cudaGetErrorString(code)};
}

/// A Column in the GPU's memory. Copies share the elements.
class CudaColumn {
public:
  CudaColumn(Type type, std::size_t count);
  explicit CudaColumn(const Column& column);

  template <class T> T* as() const { return static_cast<T*>(memory_.get()); }
  /// Enqueues a copy of `source`, which is as long.
  void assign(const CudaColumn& source) const;
  Column download() const;

private:
  Type type_;
  std::size_t count_;
  std::shared_ptr<void> memory_;
};

/// A CUB call with its buffers. All work goes to the default stream.
struct CubCall {
  /// CUB's convention: with null scratch, it only sets `bytes`.
  std::function<cudaError_t(void* scratch, std::size_t& bytes)> run;
  std::function<Status()> check;
  /// Enqueues the copies that bring back the inputs which `run` changes.
  std::function<void()> restore = [] {};
};

struct CubCase {
  std::string_view name;
  Type type;
  CubCall (*prepare)(const Column& input);
};

std::span<const CubCase> cub_cases();

/// Enqueues a kernel that holds the stream for a while, so that the host can enqueue ahead of it.
void stall(unsigned microseconds);
/// Enqueues a kernel that does nothing.
void idle();

} // namespace upsweep::bench
