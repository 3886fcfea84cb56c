#include <cmath>

#include <fmt/format.h>

#include "npy.hpp"
#include "progress.hpp"
#include "requests.hpp"

namespace upsweep::cli {
namespace {

template <class T>
Status print_reduction(const host::Device& device, const NpyArray& input, Op op) {
  const bool indexed = op == Op::argmin || op == Op::argmax;
  Indexed<T> result{};
  const auto output = std::as_writable_bytes(std::span{&result, 1});
  Status ok = with_progress("reducing", [&] {
    return host::reduce(device, {.type = input.type(), .op = op},
                        {input.bytes(), indexed ? output : output.first(sizeof(T))});
  });
  if (!ok) return ok;
  if (indexed) {
    fmt::print("{}\n", result.index);
  } else if (std::isnan(result.value)) {
    fmt::print("nan\n"); // Without the sign, which means nothing.
  } else {
    fmt::print("{}\n", result.value);
  }
  return {};
}

} // namespace

Status run(const ScanRequest& request, const GlobalOptions& options) {
  auto array = NpyArray::load_numbers(request.input, {request.output});
  if (!array) return array.error();
  ScanDescriptor descriptor = request.descriptor;
  descriptor.type = array->type();
  std::optional<NpyArray> wide;
  if (const Type type = widened(array->type()); type != array->type()) {
    wide.emplace(Dtype{fmt::format("<{}4", name(type).front()), 4, type}, array->shape(),
                 array->count());
  }
  return with_device(options, [&](const host::Device& device, Outputs& outputs) {
    NpyArray& result = wide ? *wide : *array;
    const Status ok = with_progress("scanning", [&] {
      return host::scan(device, descriptor, {array->bytes(), result.bytes()});
    });
    return ok ? std::move(result).save(request.output, outputs) : ok;
  });
}

Status run(const ReduceRequest& request, const GlobalOptions& options) {
  const auto array = NpyArray::load_numbers(request.input);
  if (!array) return array.error();
  if (array->count() == 0 && (request.op == Op::argmin || request.op == Op::argmax)) {
    return file_error(request.input, "the array is empty, so there is no index to print");
  }
  return with_device(options, [&](const host::Device& device, Outputs& /*outputs*/) {
    const Type type = widened(array->type());
    const auto print = type == Type::i32   ? print_reduction<std::int32_t>
                       : type == Type::f32 ? print_reduction<float>
                       : type == Type::f64 ? print_reduction<double>
                       : type == Type::u64 ? print_reduction<std::uint64_t>
                       : type == Type::i64 ? print_reduction<std::int64_t>
                                           : print_reduction<std::uint32_t>;
    return print(device, *array, request.op);
  });
}

} // namespace upsweep::cli
