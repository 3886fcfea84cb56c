#include <algorithm>

#include "primitives/copy.hpp"
#include "primitives/implementation.hpp"

namespace upsweep::core {
namespace {

// WGSL for an output element's words, from those of its inputs. `words(port)` is WGSL for those.
template <class Words>
std::string computed(const TransformDescriptor& d, std::string_view index, const Words& words) {
  std::string call = "transform(";
  for (std::size_t k = 0; k < d.inputs.size(); ++k)
    call += cat("input", k, "_unpack(", words(cat("input", k)), "), ");
  return cat("result_pack(", call, "params.first_index + ", index, "))");
}

// The two functions that kernels/transform.wgsl calls.
std::string compute_functions(const TransformDescriptor& d, std::uint32_t vector) {
  std::string wgsl =
      cat("fn compute(index: u32) -> array<u32, OUTPUT_WORDS> {\nreturn ",
          computed(d, "index", [](const std::string& port) { return port + "_read(index)"; }),
          ";\n}\nfn compute_vector(first: u32) -> array<array<u32, OUTPUT_WORDS>, VECTOR> {\n");
  for (std::size_t k = 0; k < d.inputs.size(); ++k)
    wgsl += cat("let input", k, " = input", k, "_read_vector(first);\n");
  wgsl += "return array(";
  for (std::uint32_t i = 0; i < vector; ++i) {
    wgsl += computed(d, cat("first + ", i, "u"),
                     [i](const std::string& port) { return cat(port, "[", i, "]"); });
    wgsl += ",\n";
  }
  return wgsl + ");\n}";
}

Status check_names(const TransformDescriptor& d) {
  for (std::size_t k = 0; k < d.inputs.size(); ++k) {
    const std::string& name = d.inputs[k].name;
    const bool is_taken = name == "i" || (name == "u" && !d.wgsl.uniforms.empty()) ||
                          std::ranges::count(d.inputs, name, &TransformInput::name) > 1 ||
                          std::ranges::count(d.wgsl.buffers, name, &SnippetBuffer::name) > 0;
    if (is_identifier(name) && !is_taken) continue;
    return Error{
        ErrorCode::invalid_argument,
        cat("inputs[", k, "].name: '", name,
            is_taken ? "' is taken, by another input, a buffer, the index `i` or the uniforms `u`"
                     : "' is not a name in WGSL")};
  }
  return {};
}

} // namespace

Result<Implementation> implement(const TransformDescriptor& d) {
  if (const Status valid = check_names(d); !valid) return valid.error();
  UserCode user{d.wgsl};
  const std::uint32_t result_bytes =
      user.add_element("element", d.element, d.type, "Result", "result");
  std::uint32_t widest = result_bytes;
  std::vector<std::string> types(d.inputs.size());
  std::vector<UserCode::Parameter> parameters;
  for (std::size_t k = 0; k < d.inputs.size(); ++k) {
    const auto& [name, type, element] = d.inputs[k];
    types[k] = cat("Input", k);
    widest = std::max(widest, user.add_element(cat("inputs[", k, "].element"), element, type,
                                               types[k], cat("input", k)));
    parameters.push_back({name, types[k]});
  }
  parameters.push_back({"i", "u32"});
  user.add_function("body", "transform", parameters, "Result", d.body);
  if (!user.status()) return user.status().error();

  const std::uint32_t vector = map_vector_length(result_bytes, widest);
  Shader shader = user.shader();
  shader.text(compute_functions(d, vector));
  return planned_by<TransformArgs>(
      [shader, vector](Planner& planner, const TransformArgs& args, const CheckedCall& call) {
        Launch launch{"kernels/transform", planner.threads()};
        call[args.wgsl].attach(launch.with(shader).param("first_index", args.first_index));
        const std::vector<Array> inputs = call[args.inputs];
        const Array output = call[args.output];
        std::uint32_t words = 0;
        for (std::size_t k = 0; k < inputs.size(); ++k) {
          launch.read(cat("input", k), inputs[k], vector);
          words += inputs[k].words();
        }
        plan_map(planner, "transform", std::move(launch), output, call.count(), words, vector);
      },
      user.shader());
}

} // namespace upsweep::core
