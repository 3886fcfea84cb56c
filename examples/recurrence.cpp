// Solves y[i] = a[i] * y[i - 1] + b[i] by a scan. Each step is a map y -> a * y + b, and composing
// maps is associative, although it does not commute.

#include <cmath>
#include <random>
#include <vector>

#include <upsweep/host/device.hpp>

#include "check.hpp"

struct Map {
  float a, b;
};

int main() {
  std::mt19937 random{1};
  std::uniform_real_distribution<float> unit;
  std::vector<Map> steps(100'000);
  for (Map& step : steps) step = {0.99F * unit(random), unit(random)};

  const upsweep::Monoid compose{
      .type = "struct { scale: f32, shift: f32 }",
      .identity = "return Value(1.0, 0.0);",
      .combine = "return Value(a.scale * b.scale, a.shift * b.scale + b.shift);",
  };
  // Starting from the constant map y -> 10 makes each result's b the value of y.
  const auto device = must(upsweep::host::Device::open());
  const std::vector<Map> maps = must(device.scan(steps, {.monoid = compose}, Map{0, 10}));

  double y = 10;
  for (std::size_t i = 0; i < steps.size(); ++i) {
    y = steps[i].a * y + steps[i].b;
    check(std::abs(maps[i].b - y) < 1e-4, "the scan differs from the loop");
  }
  std::printf("y[%zu] = %g\n", steps.size() - 1, maps.back().b);
}
