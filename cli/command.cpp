#include "command.hpp"

#include <fmt/base.h>

#include "files.hpp"

namespace upsweep::cli {

Command::Command(const char* its_name, const char* its_summary, Declare its_options) noexcept
    : name(its_name), summary(its_summary), declare(its_options) {
  all().push_back(this);
}

std::vector<const Command*>& Command::all() {
  static std::vector<const Command*> commands;
  return commands;
}

Result<host::Device> open_device(const GlobalOptions& options) {
  host::DeviceOptions wanted{
      .adapter = options.adapter,
      .subgroups = !options.no_subgroups,
      .limits = options.default_limits ? host::Limits::defaults : host::Limits::largest,
  };
  if (!options.profile.empty()) {
    auto text = read_text(options.profile);
    if (!text) return text.error();
    // To a Context, empty text means that there is no profile.
    if (text->empty()) return file_error(options.profile, "the profile is empty");
    wanted.context.profile = std::move(*text);
  }
  auto device = host::Device::open(wanted);
  if (device && device->facts().software) {
    fmt::print(stderr, "upsweep: running on {}, a software device: expect CPU speed\n",
               device->facts().device);
  }
  return device;
}

} // namespace upsweep::cli
