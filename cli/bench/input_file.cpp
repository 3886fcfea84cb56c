#include "input_file.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "files.hpp"
#include "npy.hpp"

namespace upsweep::bench {

Result<Column> load_input(const std::string& path) {
  const auto array = cli::NpyArray::load_numbers(path);
  if (!array) return array.error();
  const Type type = array->type();
  if (type != Type::u32 && type != Type::f32 && type != Type::u64) {
    return cli::file_error(path, fmt::format("the cases take u32, f32 or u64, not {}", name(type)));
  }
  if (array->count() == 0) return cli::file_error(path, "the array is empty");
  Column column{type, array->count()};
  std::ranges::copy(array->bytes(), column.bytes().begin());
  return column;
}

Result<Column> load_input(const Request& request, Type type) {
  auto input = load_input(request.file);
  if (!input || (input->type() == type && input->count() == request.count)) return input;
  return cli::file_error(request.file, fmt::format("it holds {} {}, not {} {}", input->count(),
                                                   name(input->type()), request.count, name(type)));
}

Status save_input(const std::string& path, const Column& input) {
  const std::string descr = fmt::format("<{}{}", name(input.type())[0], size_of(input.type()));
  const std::string header = cli::format_npy_header({.descr = descr}, {input.count()});
  cli::Outputs outputs;
  const Status added = outputs.add(path, {std::as_bytes(std::span{header}), input.bytes()});
  return added ? outputs.commit() : added;
}

} // namespace upsweep::bench
