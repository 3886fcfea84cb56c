// Times the host-array calls for bench/round_trip.py. For each log2 size among the arguments and
// each case it prints "CASE LOG2 CALL TRANSFER": the median microseconds of the call, and of a bare
// upload and readback of the same bytes. Both reuse their host and GPU memory.

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <functional>
#include <numeric>
#include <random>
#include <vector>

#include "upsweep/host/benchmark.hpp"

namespace {

using namespace upsweep;
using Words = std::vector<std::uint32_t>;
using Step = std::function<Status()>;

/// Times the two in turns, after one run each that allocates and compiles. The call runs last.
Status compare(const char* name, int log2, const Step& transfer, const Step& call) {
  std::vector<host::Microseconds> samples[2];
  for (int round = 0; round < (log2 > 22 ? 4 : 22); ++round) {
    for (int side = 0; side < 2; ++side) {
      const auto start = std::chrono::steady_clock::now();
      if (Status ok = side == 0 ? transfer() : call(); !ok) return ok;
      if (round != 0) samples[side].emplace_back(std::chrono::steady_clock::now() - start);
    }
  }
  std::printf("%s %d %.1f %.1f\n", name, log2, host::median(samples[1]).count(),
              host::median(samples[0]).count());
  return {};
}

/// Sorted keys ascend, and are the same multiset: a sum of hashes ignores order.
bool is_sort_of(const Words& input, const Words& output) {
  const auto digest = [](const Words& keys) {
    return std::transform_reduce(keys.begin(), keys.end(), std::uint64_t{0}, std::plus{},
                                 [](std::uint64_t key) { return key * key ^ key << 29U; });
  };
  return std::ranges::is_sorted(output) && digest(input) == digest(output);
}

Status run(const host::Device& device, int log2) {
  Words input(std::size_t{1} << log2);
  Words output(input.size());
  std::ranges::generate(input, std::minstd_rand{});
  for (std::uint32_t& key : input) key *= 2654435761U; // Spreads 31 random bits over all 32.
  const auto buffer = device.buffer(input.size() * sizeof(std::uint32_t));
  if (!buffer) return buffer.error();
  const Step transfer = [&] {
    const Status sent = device.write(*buffer, input);
    return sent ? device.read(*buffer, std::span{output}) : sent;
  };

  Status ok = compare("sort", log2, transfer, [&] {
    return host::sort(device, {}, {.keys = input, .output_keys = output});
  });
  if (!ok) return ok;
  if (!is_sort_of(input, output)) return Error{.message = "the sort is wrong"};

  ok = compare("scan", log2, transfer, [&] { return host::scan(device, {}, {input, output}); });
  std::partial_sum(input.begin(), input.end(), input.begin());
  return !ok || input == output ? ok : Error{.message = "the scan is wrong"};
}

} // namespace

int main(int argc, char** argv) {
  const auto device = host::Device::open();
  Status ok = device ? Status{} : device.error();
  for (int i = 1; ok && i < argc; ++i) {
    char* end = nullptr;
    const long log2 = std::strtol(argv[i], &end, 10);
    const bool valid = end != argv[i] && *end == '\0' && log2 >= 0 && log2 < 30;
    ok = valid ? run(*device, static_cast<int>(log2))
               : Error{.message = "a size is a log2 below 30"};
  }
  if (!ok) std::fprintf(stderr, "round_trip: %s\n", ok.error().message.c_str());
  return ok ? 0 : 1;
}
