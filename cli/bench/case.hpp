#pragma once

#include <functional>
#include <initializer_list>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "arrays.hpp"
#include "data/inputs.hpp"
#include "upsweep/context.hpp"

namespace upsweep::bench {

/// Binds a primitive that has been created to its case's arguments.
using Bind = std::function<Result<BoundCall>()>;
/// Creates a case's primitive. The algorithm counts only if the case leaves it open.
using Create = std::function<Result<Bind>(const Context&, Algorithm)>;

template <class Descriptor>
Descriptor preferring([[maybe_unused]] Algorithm algorithm, Descriptor descriptor) {
  if constexpr (requires { descriptor.algorithm; }) {
    if (descriptor.algorithm == Algorithm::automatic) descriptor.algorithm = algorithm;
  }
  return descriptor;
}

template <class Descriptor>
Create call(const Descriptor& descriptor, const typename Descriptor::Args& args) {
  return [=](const Context& context, Algorithm algorithm) -> Result<Bind> {
    const auto primitive = context.create(preferring(algorithm, descriptor));
    if (!primitive) return primitive.error();
    return Bind{[primitive = *primitive, args] { return primitive.bind(args); }};
  };
}

/// A case's results, in the order that it declared them to its Arrays.
using Results = std::span<const Column>;

/// A case on one input.
struct Job {
  Create create;
  std::function<Status(Results)> check;
};

struct Case {
  std::string_view name;
  Type type; ///< Of the input: u32, f32 or u64.
  Job (*prepare)(Arrays& arrays, const Column& input);
  /// The same work by the standard library on one thread. `out` is as large as `input`.
  void (*on_cpu)(const Column& input, const Column& out) = nullptr;
  std::optional<Workload> workload; ///< Says which algorithms and routes apply.
  Distribution distribution = Distribution::uniform;
  bool portable = false; ///< Runs without subgroups, in default limits and with exact ranking.
};

/// Defining a constant of this type in any file of cli/bench/ adds cases to `upsweep bench`.
struct Cases {
  Cases(std::initializer_list<Case> cases) noexcept { all().insert(all().end(), cases); }

  static std::vector<Case>& all() {
    static std::vector<Case> cases;
    return cases;
  }
};

} // namespace upsweep::bench
