#include <fmt/format.h>

#include "npy.hpp"
#include "numbers.hpp"
#include "progress.hpp"
#include "requests.hpp"

namespace upsweep::cli {
namespace {

// CLI11 would take a seed that is too large for the largest.
Result<std::uint64_t> whole_number(const char* name, const std::string& text, std::uint64_t most) {
  std::uint64_t number = 0;
  if (parse_number(text, number) && number <= most) return number;
  return Error{
      ErrorCode::invalid_argument,
      fmt::format("{} is \"{}\"; it must be a whole number from 0 to {}", name, text, most)};
}

} // namespace

Status run(const ShuffleRequest& request, const GlobalOptions& options) {
  const auto count = whole_number("N", request.count, max_count);
  if (!count) return count.error();
  const auto seed = whole_number("--seed", request.seed, ~std::uint64_t{0});
  if (!seed) return seed.error();
  return with_device(options, [&](const host::Device& device, Outputs& outputs) {
    const auto order =
        with_progress("shuffling", [&] { return device.permutation(*count, *seed); });
    return order ? save_u32(request.output, *order, {*count}, outputs) : order.error();
  });
}

} // namespace upsweep::cli
