#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "core/ports.hpp"
#include "core/shader.hpp"

namespace upsweep::core {

/// A kernel with its constants, modules, ports and parameters. Its name is its path in shaders/,
/// with no ending. The kernel defines `fn run(group: u32)`, and sees THREADS, `work.count`,
/// `work.groups` and `params`. A port whose Array is absent leaves only its flag. An absent output
/// also has `NAME_WORDS` of zero, and a `NAME_store` and `NAME_store_word` that do nothing.
struct Launch {
  std::string name;
  Shader shader;
  std::vector<Port> ports;
  std::vector<Port> absent_ports;
  std::vector<std::pair<std::string, std::uint32_t>> parameters;

  Launch(std::string kernel, std::uint32_t threads) : name(std::move(kernel)) {
    shader.constant("THREADS", threads);
  }

  std::uint32_t threads() const { return shader.find("THREADS").value_or(0); }

  Launch& read(std::string port, const Array& array, std::uint32_t vector = 0) {
    return add({std::move(port), array, Access::read, vector});
  }
  Launch& write(std::string port, const Array& array, std::uint32_t vector = 0) {
    return add({std::move(port), array, Access::write, vector});
  }
  /// For an output that the kernel may give up to `most` elements: it gets those that fit.
  Launch& write_bounded(const std::string& port, const Array& array, std::uint32_t most,
                        std::uint32_t vector = 0) {
    if (array) param(port + "_length", array.length);
    return add({port, array, Access::write, vector, {}, most});
  }
  Launch& atomic(std::string port, const Array& array) {
    return add({std::move(port), array, Access::atomic});
  }
  Launch& uniform(std::string port, const Array& array, std::string type) {
    return add({std::move(port), array, Access::uniform, 0, std::move(type)});
  }
  /// Declares the field `params.NAME` and gives its value.
  Launch& param(std::string field, std::uint32_t value) {
    parameters.emplace_back(std::move(field), value);
    return *this;
  }
  Launch& constant(std::string constant, std::uint32_t value) {
    shader.constant(std::move(constant), value);
    return *this;
  }
  Launch& flag(std::string flag, bool value = true) {
    shader.flag(std::move(flag), value);
    return *this;
  }
  Launch& choose(std::string folder, std::string_view module) {
    shader.choose(std::move(folder), module);
    return *this;
  }
  Launch& with(const Shader& part) {
    shader.merge(part);
    return *this;
  }

private:
  Launch& add(Port port) {
    (port.array ? ports : absent_ports).push_back(std::move(port));
    return *this;
  }
};

/// Adds ports, modules and constants to a launch.
using Attachment = std::function<void(Launch&)>;

/// The smallest workgroup. All are multiples of it, so that even the widest subgroups can be full.
inline constexpr std::uint32_t least_threads = 128;

/// Bindings 0 and 1 of every kernel are the uniforms `params` and `work`.
inline constexpr std::uint32_t first_port_binding = 2;

/// Equal for launches that compose to the same kernel.
std::string kernel_key(const Launch& launch, const PortLayout& layout);

Result<Kernel> compose_kernel(const Target& target, const Launch& launch, const PortLayout& layout);

} // namespace upsweep::core
