#include "input_file.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "files.hpp"
#include "npy.hpp"

namespace upsweep::bench {

Result<Column> load_input(const std::string& path) {
  const auto array = cli::NpyArray::load_numbers(path);
  if (!array) return array.error();
  if (std::ranges::count(column_types, array->type()) == 0) {
    return cli::file_error(path, fmt::format("no case takes {}", name(array->type())));
  }
  if (array->count() == 0) return cli::file_error(path, "the array is empty");
  Column column{array->type(), array->count()};
  std::ranges::copy(array->bytes(), column.bytes().begin());
  return column;
}

Result<Job> load_job(const Task& task) {
  if (task.file.empty()) return make_job(task);
  const auto input = load_input(task.file);
  if (!input) return input.error();
  if (const Status fits = check_file(task, input->type(), input->count()); !fits) {
    return fits.error();
  }
  return make_job(task, *input);
}

} // namespace upsweep::bench
