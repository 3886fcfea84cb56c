#pragma once

#include <future>
#include <string_view>

namespace upsweep::cli {

/// One line on a terminal's stderr, which the next replaces. Empty text clears it.
void show_progress(std::string_view text);

/// On a terminal, shows the step and the time so far until `ended`, once the program has run for a
/// second. Destroying the result waits until the line is cleared.
std::future<void> start_ticking(std::string_view step, std::future<void> ended);

/// Runs a step that prints nothing.
template <class Work> auto with_progress(std::string_view step, const Work& work) {
  std::future<void> ticker;
  std::promise<void> running; // It is destroyed first, which ends the ticker.
  ticker = start_ticking(step, running.get_future());
  return work();
}

} // namespace upsweep::cli
