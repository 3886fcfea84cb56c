#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <stdexcept>
#include <vector>

#include <cuda_runtime_api.h>

#include "bench/cases/case.hpp"

namespace upsweep::bench {

inline void require(cudaError_t code) {
  if (code != cudaSuccess) throw std::runtime_error{cudaGetErrorString(code)};
}

/// A Column in the GPU's memory. Copies share the elements.
class CudaColumn {
public:
  CudaColumn(Type type, std::size_t count) : type_(type), count_(count) {
    void* memory = nullptr;
    require(cudaMalloc(&memory, count == 0 ? 1 : size()));
    memory_.reset(memory, cudaFree);
  }
  explicit CudaColumn(const Column& column) : CudaColumn(column.type(), column.count()) {
    require(cudaMemcpy(as<void>(), column.bytes().data(), size(), cudaMemcpyHostToDevice));
  }

  template <class T> T* as() const { return static_cast<T*>(memory_.get()); }
  std::size_t size() const { return count_ * size_of(type_); }
  /// A column of the same type and length.
  CudaColumn like() const { return {type_, count_}; }
  /// Enqueues a copy of `source`, which is as long.
  void assign(const CudaColumn& source) const {
    require(cudaMemcpyAsync(as<void>(), source.as<void>(), size(), cudaMemcpyDeviceToDevice));
  }
  Column download() const {
    Column column = zeros(type_, count_);
    require(cudaMemcpy(column.bytes().data(), as<void>(), size(), cudaMemcpyDeviceToHost));
    return column;
  }

private:
  Type type_;
  std::size_t count_;
  std::shared_ptr<void> memory_;
};

/// A job on the GPU. An array that Upsweep updates in place is an input and a separate result.
struct Problem {
  Case entry;
  int n = 0; ///< An int gives CUB's 32-bit offsets, which are its fastest.
  std::vector<CudaColumn> in;
  std::vector<CudaColumn> out;
};

/// One way for CUB to solve a Problem, on the default stream. Only `run` is timed.
struct EntryPoint {
  const char* name;
  /// CUB's convention: with null scratch, it only sets `bytes`.
  std::function<cudaError_t(void* scratch, std::size_t& bytes)> run;
  /// Brings back the inputs that `run` changes.
  std::function<void()> restore = [] {};
  /// Puts the results in Problem::out, if `run` leaves them elsewhere.
  std::function<void()> finish = [] {};
};

/// An entry point that takes no scratch.
inline EntryPoint direct(const char* name, std::function<void()> run) {
  return {name, [run](void* scratch, std::size_t& bytes) {
            if (scratch == nullptr) bytes = 1;
            if (scratch != nullptr) run();
            return cudaGetLastError();
          }};
}

/// Each returns the entry points that it has for a Problem, which must outlive them.
std::vector<EntryPoint> sort_entry_points(const Problem& problem);
std::vector<EntryPoint> fold_entry_points(const Problem& problem);
std::vector<EntryPoint> paired_entry_points(const Problem& problem);
/// Kernels that give each row to a thread block, for comparing with the workgroup layer.
std::vector<EntryPoint> block_entry_points(const Problem& problem);

/// Enqueues a kernel that holds the stream for a while, so that the host can enqueue ahead of it.
void stall(unsigned microseconds);
/// Enqueues a kernel that does nothing.
void idle();

} // namespace upsweep::bench

/// An EntryPoint that is a single call of a CUB function.
#define CUB_CALL(function, ...)                                                                    \
  #function, [=](void* scratch, std::size_t& bytes) {                                              \
    return cub::function(scratch, bytes, __VA_ARGS__);                                             \
  }
