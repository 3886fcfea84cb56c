#include <algorithm>
#include <cctype>
#include <cstdio>
#include <exception>
#include <map>
#include <new>
#include <sstream>

#include <CLI/CLI.hpp>

#include "command.hpp"

namespace upsweep::cli {
namespace {

constexpr int exit_failure = 1;
constexpr int exit_usage = 2;

/// Prints one line, although WebGPU's messages have several.
int fail(const std::string& message, int status = exit_failure) {
  std::string line = "upsweep: error:";
  std::istringstream words{message};
  for (std::string word; words >> word;) line += ' ' + word;
  std::fprintf(stderr, "%s\n", line.c_str());
  return status;
}

void declare_global_options(CLI::App& app, GlobalOptions& options) {
  const char* group = "Device options";
  app.add_option("--adapter", options.adapter, "Use the adapter whose name contains NAME")
      ->type_name("NAME")
      ->group(group);
  app.add_flag("--no-subgroups", options.no_subgroups, "Do without subgroups")->group(group);
  app.add_flag("--default-limits", options.default_limits, "Stay within WebGPU's default limits")
      ->group(group);
  app.add_option("--profile", options.profile, "Route by a profile from `upsweep tune`")
      ->type_name("FILE")
      ->group(group);
}

/// CLI11 would read "010" as octal.
void read_numbers_as_decimal(CLI::App& subcommand) {
  for (CLI::Option* option : subcommand.get_options()) {
    const std::string type = option->get_type_name();
    if (type.starts_with("FILE") || type.starts_with("NAME")) continue;
    option->transform([](std::string text) {
      const std::size_t start = std::min(text.find_first_not_of(" +-"), text.size());
      while (text[start] == '0' && std::isdigit(static_cast<unsigned char>(text[start + 1])) != 0) {
        text.erase(start, 1);
      }
      return text;
    });
  }
}

int run(int argc, char** argv) {
  CLI::App app{"Sorts, scans and reduces NumPy arrays on the GPU, through WebGPU.", "upsweep"};
  app.set_version_flag("--version", "upsweep " UPSWEEP_VERSION);
  app.require_subcommand(0, 1);
  GlobalOptions options;
  declare_global_options(app, options);

  std::map<const CLI::App*, Action> actions;
  std::ranges::sort(Command::all(), {}, [](const Command* c) { return std::string_view{c->name}; });
  for (const Command* command : Command::all()) {
    CLI::App* subcommand = app.add_subcommand(command->name, command->summary);
    actions[subcommand] = command->declare(*subcommand);
    read_numbers_as_decimal(*subcommand);
    declare_global_options(*subcommand, options);
  }

  try {
    app.parse(argc, app.ensure_utf8(argv));
  } catch (const CLI::Success& help_or_version) {
    return app.exit(help_or_version);
  } catch (const CLI::ParseError& error) {
    return fail(std::string{error.what()} + " (see --help)", exit_usage);
  }
  if (app.get_subcommands().empty()) {
    std::fputs(app.help().c_str(), stderr);
    return exit_usage;
  }
  const Status done = actions.at(app.get_subcommands().front())(options);
  if (!done) return fail(done.error().message);
  return std::fflush(stdout) == 0 ? 0 : fail("cannot write to standard output");
}

} // namespace
} // namespace upsweep::cli

int main(int argc, char** argv) {
  try {
    return upsweep::cli::run(argc, argv);
  } catch (const std::bad_alloc&) {
    return upsweep::cli::fail("out of host memory");
  } catch (const std::exception& error) {
    return upsweep::cli::fail(error.what());
  }
}
