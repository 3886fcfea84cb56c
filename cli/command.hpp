#pragma once

#include <functional>
#include <string>
#include <vector>

#include "files.hpp"
#include "upsweep/host/device.hpp"

// CLI11 is slow to compile, so only the files that declare options include it.
namespace CLI {
class App;
} // namespace CLI

namespace upsweep::cli {

/// The options that every command takes.
struct GlobalOptions {
  std::string adapter;
  bool no_subgroups = false;
  bool default_limits = false;
  std::string profile; ///< A path.
};

/// Opens the device that the options ask for.
Result<host::Device> open_device_quietly(const GlobalOptions& options);
/// Also says on stderr if it is a software one.
Result<host::Device> open_device(const GlobalOptions& options);
/// Commits what `work` adds to the outputs. Mentions a software device only after that has
/// succeeded, so that a failure stays one line.
Status with_device(const GlobalOptions& options,
                   const std::function<Status(const host::Device&, Outputs&)>& work);

/// Runs a command after parsing. An Error becomes one line on stderr and exit status 1.
using Action = std::function<Status(const GlobalOptions&)>;

/// Defining a constant of this type in any file of cli/ adds a subcommand.
struct Command {
  /// Adds the subcommand's options, bound to state that the returned Action shares.
  using Declare = Action (*)(CLI::App& subcommand);

  Command(const char* its_name, const char* its_summary, Declare its_options) noexcept;
  static std::vector<const Command*>& all();

  const char* name;
  const char* summary;
  Declare declare;
};

} // namespace upsweep::cli
