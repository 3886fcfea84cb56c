#include "command.hpp"

#include <fmt/base.h>

namespace upsweep::cli {
namespace {

void mention_software(const host::Device& device) {
  if (!device.facts().software) return;
  fmt::print(stderr, "upsweep: using {}, a software device: expect CPU speed\n",
             device.facts().device);
}

} // namespace

Command::Command(const char* its_name, const char* its_summary, Declare its_options) noexcept
    : name(its_name), summary(its_summary), declare(its_options) {
  all().push_back(this);
}

std::vector<const Command*>& Command::all() {
  static std::vector<const Command*> commands;
  return commands;
}

Result<host::Device> open_device_quietly(const GlobalOptions& options) {
  auto device = host::Device::open({
      .adapter = options.adapter,
      .subgroups = !options.no_subgroups,
      .limits = options.default_limits ? host::Limits::defaults : host::Limits::largest,
  });
  if (!device || options.profile.empty()) return device;
  const auto text = read_text(options.profile);
  if (!text) return text.error();
  // To a Context, empty text means that there is no profile.
  if (text->empty()) return file_error(options.profile, "the profile is empty");
  auto tuned = device->with_context({.profile = *text});
  return tuned ? tuned : file_error(options.profile, tuned.error().message);
}

Result<host::Device> open_device(const GlobalOptions& options) {
  auto device = open_device_quietly(options);
  if (device) mention_software(*device);
  return device;
}

Status with_device(const GlobalOptions& options,
                   const std::function<Status(const host::Device&, Outputs&)>& work) {
  const auto device = open_device_quietly(options);
  if (!device) return device.error();
  Outputs outputs;
  Status done = work(*device, outputs);
  if (done) done = outputs.commit();
  if (done) mention_software(*device);
  return done;
}

} // namespace upsweep::cli
