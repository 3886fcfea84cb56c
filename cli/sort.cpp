#include <algorithm>
#include <vector>

#include <fmt/format.h>

#include "npy.hpp"
#include "numbers.hpp"
#include "progress.hpp"
#include "requests.hpp"

namespace upsweep::cli {
namespace {

Result<std::optional<BitRange>> parse_bits(const std::optional<std::string>& option) {
  if (!option) return std::optional<BitRange>{};
  BitRange bits;
  if (parse_range(*option, bits.begin, bits.end)) return std::optional{bits};
  return Error{ErrorCode::invalid_argument,
               fmt::format("--bits is \"{}\"; it must be BEGIN:END, such as 0:16", *option)};
}

Result<NpyArray> load_values(const SortRequest& request, std::uint64_t keys) {
  if (request.values.empty()) return NpyArray{{}, {}, 0};
  auto values =
      NpyArray::load(request.values, {request.keys_out, request.values_out, request.indices_out});
  if (!values || values->count() == keys) return values;
  return Error{ErrorCode::invalid_argument,
               fmt::format("the lengths differ: {} has {} keys, but {} has {} values", request.keys,
                           keys, request.values, values->count())};
}

NpyArray gather(const NpyArray& values, std::span<const std::uint32_t> indices) {
  NpyArray gathered{values.dtype(), values.shape(), indices.size()};
  const std::size_t size = values.dtype().size;
  auto to = gathered.bytes().begin();
  for (const std::size_t index : indices) {
    to = std::ranges::copy(values.bytes().subspan(index * size, size), to).out;
  }
  return gathered;
}

} // namespace

Status run(const SortRequest& request, const GlobalOptions& options) {
  if (request.keys_out.empty() && request.values_out.empty() && request.indices_out.empty()) {
    return Error{ErrorCode::invalid_argument,
                 "sort needs an output: --output, --values-out or --indices-out"};
  }
  const auto bits = parse_bits(request.bits);
  if (!bits) return bits.error();
  auto keys = NpyArray::load_numbers(request.keys,
                                     {request.keys_out, request.values_out, request.indices_out});
  if (!keys) return keys.error();
  auto values = load_values(request, keys->count());
  if (!values) return values.error();

  SortDescriptor descriptor{.key = keys->type(),
                            .order = request.descending ? Order::descending : Order::ascending,
                            .algorithm = request.algorithm,
                            .nan_last = true};
  host::SortArrays arrays{.keys = keys->bytes(), .output_keys = keys->bytes(), .bits = *bits};
  // The device moves either indices or values of whole words. Other values follow the indices.
  const bool by_indices = !request.indices_out.empty() || values->dtype().size % 4 != 0;
  std::vector<std::uint32_t> indices(by_indices ? keys->count() : 0);
  if (by_indices) {
    const bool keys_too = !request.keys_out.empty();
    descriptor.output = keys_too ? SortOutput::keys_and_indices : SortOutput::indices;
    if (!keys_too) arrays.output_keys = {};
    arrays.output_indices = indices;
  } else {
    descriptor.value = values->dtype().size;
    arrays.values = arrays.output_values = values->bytes();
  }

  return with_device(options, [&](const host::Device& device, Outputs& outputs) {
    Status ok = with_progress("sorting", [&] { return host::sort(device, descriptor, arrays); });
    const Shape shape = keys->shape();
    if (ok && !request.keys_out.empty()) ok = std::move(*keys).save(request.keys_out, outputs);
    if (ok && !request.values_out.empty()) {
      NpyArray sorted = by_indices ? gather(*values, indices) : std::move(*values);
      ok = std::move(sorted).save(request.values_out, outputs);
    }
    if (ok && !request.indices_out.empty()) {
      ok = save_u32(request.indices_out, indices, shape, outputs);
    }
    return ok;
  });
}

} // namespace upsweep::cli
