#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <span>

#include "files.hpp"
#include "npy_header.hpp"

namespace upsweep::cli {

/// A vector. In memory, the library's types are little-endian whatever the dtype says, and other
/// dtypes are as in their file.
class NpyArray {
public:
  using Paths = std::initializer_list<std::filesystem::path>;

  /// The elements are not initialised.
  NpyArray(Dtype dtype, Shape shape, std::uint64_t count);

  /// Refuses a file with a second array, and one of `outputs` that has anything after its array.
  static Result<NpyArray> load(const std::filesystem::path& path, Paths outputs = {});
  /// Also refuses a dtype that is not one of the library's types.
  static Result<NpyArray> load_numbers(const std::filesystem::path& path, Paths outputs = {});
  /// Adds the array to the outputs, in its dtype's byte order.
  Status save(const std::filesystem::path& path, Outputs& outputs) &&;

  const Dtype& dtype() const { return dtype_; }
  /// For an array of one of the library's types.
  Type type() const { return dtype_.type.value_or(Type::u8); }
  const Shape& shape() const { return shape_; }
  std::uint64_t count() const { return count_; }
  std::span<std::byte> bytes() const { return {data_.get(), count_ * dtype_.size}; }

private:
  void swap_if_big_endian();

  Dtype dtype_;
  Shape shape_;
  std::uint64_t count_;
  std::unique_ptr<std::byte[]> data_;
};

/// Adds indices or counts to the outputs.
Status save_u32(const std::filesystem::path& path, std::span<const std::uint32_t> numbers,
                const Shape& shape, Outputs& outputs);

} // namespace upsweep::cli
