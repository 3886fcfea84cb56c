// `default_kernels FOLDER VENDOR SUBGROUPS THREADS BYTES` writes the kernels that the benchmark's
// cases take on a device with such workgroups, and prints each one's file and first use.

#include <cstdio>
#include <filesystem>
#include <fstream>
#include <set>

#include "bench/cases/job.hpp"
#include "core/planner.hpp"

namespace {

using namespace upsweep;

Result<core::Plan> plan(const core::Target& target, const bench::Task& task) {
  // Plans do not depend on the input's contents.
  const auto job = make_job(task, bench::zeros(task.entry.type, task.count));
  if (!job) return job.error();
  core::Planner planner{target, [&](Buffer buffer) {
                          return core::BufferFacts{
                              job->arrays[verify::buffer_index(buffer)].buffer_size, ~0U};
                        }};
  std::visit(
      [&](const auto& use) {
        const auto program = make_program(target, use.descriptor);
        program ? (*program)->plan(planner, use.args) : planner.refuse(program.error());
      },
      job->use);
  return planner.finish();
}

} // namespace

// NOLINTNEXTLINE(bugprone-exception-escape): ending the program is the right answer.
int main(int argc, char** argv) {
  if (argc != 6) return 2;
  const auto number = [&](int at) { return static_cast<std::uint32_t>(std::stoul(argv[at])); };
  const core::Target target{{.subgroups = number(3) != 0,
                             .needs_enable_subgroups = false,
                             .max_threads = number(4),
                             .max_workgroup_bytes = number(5),
                             .max_binding_bytes = std::uint64_t{1} << 30U},
                            {.adapter = AdapterFacts{.vendor = argv[2]}}};
  std::set<std::uint32_t> seen;
  for (const bench::Case& entry : bench::all_cases()) {
    for (const unsigned log2 : {10U, 14U, 20U, 24U}) {
      const std::size_t count = std::size_t{1} << log2;
      if (count < entry.parameters.row_length) continue;
      const std::string use = core::cat(entry.name, " 2^", log2);
      const auto planned = plan(target, {entry, count, {}, {.gpu_count = log2 == 20}});
      if (!planned) {
        std::fprintf(stderr, "%s: %s\n", use.c_str(), planned.error().message.c_str());
        return 1;
      }
      for (const core::Dispatch& dispatch : planned->dispatches) {
        const core::Kernel& kernel = *dispatch.kernel;
        if (!seen.insert(kernel.id).second) continue;
        const std::string file = core::cat(std::hash<std::string>{}(kernel.source), ".wgsl");
        std::ofstream{std::filesystem::path{argv[1]} / file} << kernel.source;
        std::printf("%s\t%s\t%s\n", file.c_str(), kernel.name.c_str(), use.c_str());
      }
    }
  }
}
