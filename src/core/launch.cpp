#include "core/launch.hpp"

#include <algorithm>

#include "core/rewrites.hpp"
#include "core/text.hpp"

namespace upsweep::core {
namespace {

std::string upper_case(std::string text) {
  for (char& c : text) {
    if (c >= 'a' && c <= 'z') c = static_cast<char>(c - 'a' + 'A');
  }
  return text;
}

} // namespace

Result<Kernel> compose_kernel(const Target& target, const Launch& launch,
                              const PortLayout& layout) {
  const Capabilities& device = target.device();
  const TestSwitches& testing = target.testing();
  Shader shader = launch.shader;
  // Unrolled loops need their bounds from here.
  shader.constant("WARPS", launch.threads() / 32).constant("SCAN_ROWS", launch.threads() / 16);
  if (!shader.find("SUBGROUPS")) shader.flag("SUBGROUPS", device.subgroups);
  shader.flag("MAY_BE_TINT", device.needs_enable_subgroups);
  if (!shader.find("NATIVE_DOUBLES")) shader.flag("NATIVE_DOUBLES", target.native_doubles());
  if (!shader.find("NATIVE_HALVES"))
    shader.flag("NATIVE_HALVES", target.policy().native_halves != 0);
  // Each software add is about 70 instructions, and FXC's time grows faster than a kernel does.
  if (shader.find("WIDE") == 1U && shader.find("FLOAT") == 1U &&
      shader.find("NATIVE_DOUBLES") == 0U)
    shader.flag("COSTLY");
  shader.constant("SILENCE_EVERY", testing.silence_every);
  shader.flag("REVERSE_RANKING", testing.reverse_ranking);
  shader.flag("PARTIAL_SUBGROUPS", testing.partial_subgroups);
  shader.flag("PERMUTED_LANES", testing.permuted_lanes);
  for (const Port& port : launch.absent_ports) {
    shader.flag(cat("HAS_", upper_case(port.name)), false);
    const bool is_given_later = std::ranges::count(launch.ports, port.name, &Port::name) != 0;
    if (port.access != Access::write || is_given_later) continue;
    shader.constant(cat(upper_case(port.name), "_WORDS"), 0)
        .text(cat("fn ", port.name, "_store(i: u32, value: u32) {}\nfn ", port.name,
                  "_store_word(i: u32, w: u32, value: u32) {}"));
  }
  for (std::size_t index = 0; index < launch.ports.size(); ++index) {
    const Port& port = launch.ports[index];
    shader.flag(cat(upper_case(port.name), "_BY_VECTORS"), layout.has_vectors(index));
    shader.flag(cat("HAS_", upper_case(port.name)));
    shader.constant(cat(upper_case(port.name), "_WORDS"), port.array.words());
  }
  shader.include("workgroup/entry.wgsl").include(cat(launch.name, ".wgsl"));

  // Subgroup operations are only ever called by whole subgroups, but not provably so. naga does not
  // check that, and logs an error for the rule's name.
  const char* directives = device.subgroups && device.needs_enable_subgroups
                               ? "enable subgroups;\ndiagnostic(off, subgroup_uniformity);\n"
                               : "";
  auto kernel = compose(shader, {directives, !testing.no_unrolling, &testing.shaders});
  if (!kernel) return kernel;

  kernel->name = launch.name;
  kernel->source = expand_aliases(kernel->source);
  kernel->source += layout.wgsl(first_port_binding, kernel->source, testing);
  if (testing.whole_vector_stores) kernel->source = widen_component_stores(kernel->source);
  kernel->source += "struct Work { count: u32, groups: u32, width: u32 }\n"
                    "struct Params { host_work: vec3u";
  for (const auto& [field, value] : launch.parameters) kernel->source += cat(", ", field, ": u32");
  for (const Port& port : launch.ports) kernel->source += cat(", ", port.name, "_base: u32");
  kernel->source += " }\n@group(0) @binding(0) var<uniform> params: Params;\n"
                    "@group(0) @binding(1) var<uniform> work: Work;\n";
  kernel->bindings = layout.types();
  kernel->bindings.insert(kernel->bindings.begin(), first_port_binding, BindingType::uniform);
  return kernel;
}

std::string kernel_key(const Launch& launch, const PortLayout& layout) {
  std::string key = cat(launch.name, ";", launch.shader.key(), layout.key());
  for (const auto& [field, value] : launch.parameters) key += cat(field, ",");
  return key;
}

} // namespace upsweep::core
