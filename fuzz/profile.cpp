// An accepted profile has only valid routes, and reads the same once written again.

#include "core/text.hpp"
#include "target.hpp"
#include "tuning/routing.hpp"

namespace {

using namespace upsweep;

// Mutations would hardly ever get past the checksum.
std::string with_checksum(std::string_view text) {
  std::uint32_t hash = 2166136261U;
  for (const std::string_view line : core::split(text, '\n')) {
    for (const char c : core::trim(line)) hash = (hash ^ static_cast<unsigned char>(c)) * 16777619U;
  }
  return core::cat(text, "\nchecksum ", hash);
}

void check(std::string_view text) {
  const AdapterFacts adapter{.device = "GPU"};
  const auto profile = read_profile(adapter, text);
  if (!profile) return require(profile.error().message.starts_with("profile: "));
  for (const Route& route : profile->routes) require(static_cast<bool>(core::check_route(route)));
  const auto again = read_profile(adapter, write_profile(adapter, *profile));
  require(again && *again == *profile);
}

} // namespace

void fuzz(std::string_view input) {
  check(input);
  check(with_checksum(input));
}
