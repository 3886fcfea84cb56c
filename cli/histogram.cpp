#include <algorithm>
#include <cmath>
#include <vector>

#include <fmt/format.h>

#include "npy.hpp"
#include "numbers.hpp"
#include "progress.hpp"
#include "requests.hpp"

namespace upsweep::cli {

namespace {

/// The nearest number of a float type. NumPy gives integer samples f64 edges.
double rounded_to(Type type, double x) {
  if (x == 0 || (type != Type::f16 && type != Type::f32)) return x;
  const bool half = type == Type::f16;
  const int last_bit = std::max(std::ilogb(x), half ? -14 : -126) - (half ? 10 : 23);
  return std::ldexp(std::nearbyint(std::ldexp(x, -last_bit)), last_bit);
}

/// NumPy rounds an integer sample to f64 before it compares. This is the least integer that it
/// finds not below `edge`; or with `toward` at +infinity, the greatest that it finds not above.
Bound integer_edge(double edge, double toward = -HUGE_VAL) {
  Bound bound{edge};
  bound.rest = std::trunc((std::nextafter(edge, toward) - edge) / 2);
  if (edge + bound.rest != edge) bound.rest -= std::copysign(1.0, toward);
  return bound;
}

/// The edges of numpy.histogram, or none if they are too close for it to tell apart. An end that
/// was written as an integer is compared exactly.
Edges numpy_edges(Type type, const Bins& bins, std::string_view range) {
  const double step = (bins.high - bins.low) / bins.count;
  if (!std::isfinite(step)) return {};
  Edges edges;
  for (std::uint32_t k = 0; k <= bins.count; ++k) {
    const volatile double distance = k * step; // Rounded apart from the sum, on every compiler.
    edges.push_back(rounded_to(type, k == bins.count ? bins.high.nearest : bins.low + distance));
    if (k != 0 && edges[k] <= edges[k - 1]) return {};
  }
  if (info(type).kind == TypeKind::floating_point) return edges;
  for (Bound& edge : edges) edge = integer_edge(edge);
  const std::size_t colon = range.find(':');
  if (range.find_first_of(".eE") > colon) edges.front() = bins.low;
  const bool exact = range.find_first_of(".eE", colon) == std::string_view::npos;
  edges.back() = exact ? bins.high : integer_edge(bins.high, HUGE_VAL);
  return edges;
}

} // namespace

Status run(const HistogramRequest& request, const GlobalOptions& options) {
  Bins bins{.count = request.bins};
  if (!parse_range(request.range, bins.low, bins.high)) {
    return Error{ErrorCode::invalid_argument,
                 fmt::format("--range is \"{}\"; it must be LO:HI, such as -1:2.5", request.range)};
  }
  const auto samples = NpyArray::load_numbers(request.input, {request.output});
  if (!samples) return samples.error();
  bins.edges = numpy_edges(samples->type(), bins, request.range);
  const HistogramDescriptor descriptor{
      samples->type(), bins.edges.empty() ? Binning::even : Binning::edges, /*close_last=*/true};
  return with_device(options, [&](const host::Device& device, Outputs& outputs) {
    std::vector<std::uint32_t> counts(bins.count);
    const Status ok = with_progress("counting", [&] {
      return host::histogram(device, descriptor, {samples->bytes(), counts, bins});
    });
    return ok ? save_u32(request.output, counts, {counts.size()}, outputs) : ok;
  });
}

} // namespace upsweep::cli
