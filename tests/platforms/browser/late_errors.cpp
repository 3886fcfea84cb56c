// Errors under Emscripten, where nothing can wait for them.

#include <string>
#include <vector>

#include "browser/device.hpp"

using namespace upsweep;

namespace {

void start(const Gpu& gpu) {
  static std::vector<Error> late;
  const Context handled{gpu.instance, gpu.device, {}, [](const Error& e) { late.push_back(e); }};
  const SelectDescriptor wrong{.predicate = "return x > misspelt;"};
  must(handled.select(wrong));
  check(late.empty(), "an error came before the event loop ran");

  const Context plain{gpu.instance, gpu.device};
  must(plain.select({.predicate = "return x > unheard;"}));
  WGPUBuffer keys = gpu.upload(std::vector{3.0F, 1.0F, 2.0F});
  const auto sort = must(plain.sort({.key = f32}));
  check(!sort.bind({.keys = keys, .count = 4}), "a count past the buffer is not refused at once");

  WGPUCommandEncoder encoder = wgpuDeviceCreateCommandEncoder(gpu.device, nullptr);
  must(sort.record(encoder, {.keys = keys, .count = 3}));
  gpu.submit(encoder, keys, [=](std::span<const std::uint32_t> sorted) {
    check(sorted[0] < sorted[1] && sorted[1] < sorted[2], "an error spoilt another call");
    check(late.size() == 1 && late[0].code == ErrorCode::shader, "no single error has come");
    check(late[0].message.starts_with("predicate"), late[0].message.c_str());
    check(!handled.select(wrong), "a known error is not returned at once");
    std::puts("errors came late");
  });
}

} // namespace

int main() { open_gpu(start); }
