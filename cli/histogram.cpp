#include <vector>

#include <fmt/format.h>

#include "npy.hpp"
#include "numbers.hpp"
#include "requests.hpp"

namespace upsweep::cli {

Status run(const HistogramRequest& request, const GlobalOptions& options) {
  Bins bins{.count = request.bins};
  if (!parse_range(request.range, bins.low, bins.high)) {
    return Error{ErrorCode::invalid_argument,
                 fmt::format("--range is \"{}\"; it must be LO:HI, such as -1:2.5", request.range)};
  }
  const auto samples = NpyArray::load_numbers(request.input);
  if (!samples) return samples.error();
  return with_device(options, [&](const host::Device& device) {
    std::vector<std::uint32_t> counts(bins.count);
    Status ok =
        host::histogram(device, {.type = samples->type()}, {samples->bytes(), counts, bins});
    Outputs outputs;
    if (ok) ok = save_u32(request.output, counts, outputs);
    return ok ? outputs.commit() : ok;
  });
}

} // namespace upsweep::cli
