#include "npy.hpp"

#include <algorithm>
#include <bit>
#include <utility>

#include <fmt/format.h>

namespace upsweep::cli {

static_assert(std::endian::native == std::endian::little, "WebGPU's buffers are little-endian");

NpyArray::NpyArray(Dtype dtype, std::uint64_t count)
    : dtype_(std::move(dtype)), count_(count), data_(new std::byte[count * dtype_.size]) {}

Result<NpyArray> NpyArray::load(const std::filesystem::path& path) { return load(path, false); }

Result<NpyArray> NpyArray::load_numbers(const std::filesystem::path& path) {
  return load(path, true);
}

Result<NpyArray> NpyArray::load(const std::filesystem::path& path, bool numbers_only) {
  auto file = InputFile::open(path);
  if (!file) return file.error();
  const std::uint64_t file_size = file->remaining();
  std::string start(std::min<std::uint64_t>(file_size, longest_npy_header), '\0');
  const std::span<std::byte> start_bytes = std::as_writable_bytes(std::span{start});
  if (const Status ok = file->read(start_bytes); !ok) return ok.error();

  const auto header = parse_npy_header(start, file_size);
  if (!header) return file_error(path, header.error().message);
  if (numbers_only && !header->dtype.type) {
    return file_error(path, fmt::format("dtype '{}' is not supported; use integers of 8 to 64 bits "
                                        "or floats of 16 to 64 bits",
                                        header->dtype.descr));
  }

  NpyArray array{header->dtype, header->count};
  const std::span<std::byte> data = array.bytes();
  const std::size_t known = std::min(data.size(), start.size() - header->data_offset);
  std::ranges::copy(start_bytes.subspan(header->data_offset, known), data.begin());
  if (const Status ok = file->read(data.subspan(known)); !ok) return ok.error();
  array.swap_if_big_endian();
  return array;
}

Status NpyArray::save(const std::filesystem::path& path, Outputs& outputs) && {
  swap_if_big_endian();
  const std::string header = format_npy_header(dtype_, count_);
  return outputs.add(path, {std::as_bytes(std::span{header}), bytes()});
}

void NpyArray::swap_if_big_endian() {
  if (!dtype_.big_endian || !dtype_.type) return;
  for (std::uint64_t i = 0; i < count_; ++i) {
    std::ranges::reverse(bytes().subspan(i * dtype_.size, dtype_.size));
  }
}

Status save_u32(const std::filesystem::path& path, std::span<const std::uint32_t> numbers,
                Outputs& outputs) {
  const std::string header = format_npy_header({.descr = "<u4"}, numbers.size());
  return outputs.add(path, {std::as_bytes(std::span{header}), std::as_bytes(numbers)});
}

} // namespace upsweep::cli
