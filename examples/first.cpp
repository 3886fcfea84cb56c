#include <cstdio>
#include <upsweep/host/device.hpp>

int main() {
  const auto gpu = upsweep::host::Device::open();
  const auto sorted = gpu ? gpu->sort(std::vector{3, 1, 4, 1, 5}) : gpu.error();
  const auto sums = sorted ? gpu->scan(*sorted) : sorted.error();
  std::puts(sums ? "sorted and scanned on the GPU" : sums.error().message.c_str());
  return sums && *sums == std::vector{1, 2, 5, 9, 14} ? 0 : 1;
}
