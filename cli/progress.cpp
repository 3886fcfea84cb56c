#include "progress.hpp"

#include <chrono>
#include <cstdio>
#include <future>

#include <fmt/format.h>

#if __has_include(<unistd.h>)
#include <unistd.h>
#else
#include <io.h>
#endif

namespace upsweep::cli {
namespace {

using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;

const Clock::time_point program_start = Clock::now();

bool on_terminal() { return isatty(fileno(stderr)) != 0; }

void tick(std::string_view step, const std::future<void>& ended) {
  bool shown = false;
  while (ended.wait_for(100ms) == std::future_status::timeout) {
    const std::chrono::duration<double> passed = Clock::now() - program_start;
    shown = passed >= 1s;
    if (shown) show_progress(fmt::format("{:.1f} s: {}", passed.count(), step));
  }
  if (shown) show_progress("");
}

} // namespace

void show_progress(std::string_view text) {
  if (on_terminal()) fmt::print(stderr, "\r\033[K{}", text);
}

std::future<void> start_ticking(std::string_view step, std::future<void> ended) {
  if (!on_terminal()) return {};
  return std::async(std::launch::async, tick, step, std::move(ended));
}

} // namespace upsweep::cli
