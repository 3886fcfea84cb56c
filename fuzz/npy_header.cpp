// An accepted header's elements lie inside the file, and it reads the same once written again.

#include "npy_header.hpp"

#include "target.hpp"

void fuzz(std::string_view input) {
  using namespace upsweep::cli;
  for (const std::uint64_t file_size : {std::uint64_t{input.size()}, std::uint64_t{1} << 62U}) {
    const auto header = parse_npy_header(input, file_size);
    if (!header) {
      require(header.error().message.find('\n') == std::string::npos);
      continue;
    }
    require(header->data_offset <= input.size());
    require(header->count <= (file_size - header->data_offset) / header->dtype.size);
    const auto again = parse_npy_header(format_npy_header(header->dtype, header->shape), ~0ULL);
    require(again && again->shape == header->shape && again->dtype.descr == header->dtype.descr);
  }
}
