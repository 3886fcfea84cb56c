#include "npy.hpp"

#include <algorithm>
#include <bit>
#include <utility>

#include <fmt/format.h>

#include "progress.hpp"

namespace upsweep::cli {
namespace {

Status write_array(const std::filesystem::path& path, std::string_view header,
                   std::span<const std::byte> data, Outputs& outputs) {
  return with_progress("writing",
                       [&] { return outputs.add(path, {std::as_bytes(std::span{header}), data}); });
}

} // namespace

static_assert(std::endian::native == std::endian::little, "WebGPU's buffers are little-endian");

NpyArray::NpyArray(Dtype dtype, Shape shape, std::uint64_t count)
    : dtype_(std::move(dtype)), shape_(std::move(shape)), count_(count),
      data_(new std::byte[count * dtype_.size]) {}

Result<NpyArray> NpyArray::load_numbers(const std::filesystem::path& path, Paths outputs) {
  auto array = load(path, outputs);
  if (!array || array->dtype().type) return array;
  return file_error(path, fmt::format("dtype '{}' is not supported; use integers of 8 to 64 bits "
                                      "or floats of 16 to 64 bits",
                                      array->dtype().descr));
}

Result<NpyArray> NpyArray::load(const std::filesystem::path& path, Paths outputs) {
  auto file = InputFile::open(path);
  if (!file) return file.error();
  const auto text_at = [&](std::uint64_t offset, std::uint64_t most) -> Result<std::string> {
    std::string text(std::min(file->size() - offset, most), '\0');
    const Status ok = file->read(offset, std::as_writable_bytes(std::span{text}));
    return ok ? Result{std::move(text)} : ok.error();
  };
  const auto start = text_at(0, longest_npy_header);
  if (!start) return start.error();
  const auto header = parse_npy_header(*start, file->size());
  if (!header) return file_error(path, header.error().message);

  const std::uint64_t end = header->data_offset + header->count * header->dtype.size;
  const auto after = text_at(end, npy_magic.size());
  if (!after) return after.error();
  if (*after == npy_magic) {
    return file_error(path, "the file holds more than one array; save each in a file of its own");
  }
  for (const std::filesystem::path& output : outputs) {
    std::error_code missing;
    if (after->empty() || !std::filesystem::equivalent(path, output, missing)) continue;
    return file_error(path, fmt::format("{} bytes follow the array, and replacing the file would "
                                        "lose them; write to another file",
                                        file->size() - end));
  }

  NpyArray array{header->dtype, header->shape, header->count};
  const Status ok =
      with_progress("reading", [&] { return file->read(header->data_offset, array.bytes()); });
  if (!ok) return ok.error();
  array.swap_if_big_endian();
  return array;
}

Status NpyArray::save(const std::filesystem::path& path, Outputs& outputs) && {
  swap_if_big_endian();
  const std::string header = format_npy_header(dtype_, shape_);
  return write_array(path, header, bytes(), outputs);
}

void NpyArray::swap_if_big_endian() {
  if (!dtype_.big_endian || !dtype_.type) return;
  for (std::uint64_t i = 0; i < count_; ++i) {
    std::ranges::reverse(bytes().subspan(i * dtype_.size, dtype_.size));
  }
}

Status save_u32(const std::filesystem::path& path, std::span<const std::uint32_t> numbers,
                const Shape& shape, Outputs& outputs) {
  const std::string header = format_npy_header({.descr = "<u4"}, shape);
  return write_array(path, header, std::as_bytes(numbers), outputs);
}

} // namespace upsweep::cli
