#pragma once

#include <optional>
#include <type_traits>
#include <vector>

#include "upsweep/host/array.hpp"
#include "upsweep/reduce.hpp"
#include "upsweep/scan.hpp"

namespace upsweep::host {

/// WGSL types have WGSL's storage layout.
struct ScanArrays {
  Input input;
  Output output;    ///< A result for each input, and any appended total. May be `input` itself.
  Scalar initial;   ///< Optional: combined in before the first element.
  Output total;     ///< Optional: one result.
  SnippetArgs wgsl; ///< Buffers on the same device.
};

struct ReduceArrays {
  Input input;
  Output output; ///< One result.
  Scalar initial;
  SnippetArgs wgsl;
};

/// These stream the input through the device in chunks, so it may have any length. Transforms,
/// argmin and argmax see indices into the whole array, which limits them to 2^32 - 1 elements.
Status scan(const Device& device, const ScanDescriptor& descriptor, const ScanArrays& arrays);
Status reduce(const Device& device, const ReduceDescriptor& descriptor, const ReduceArrays& arrays);

/// The type that the caller named, or else the input's.
template <class Named, class R>
using FoldResult = std::conditional_t<std::is_void_v<Named>, Element<R>, Named>;

namespace detail {

/// The number that a built-in Op works on to give a T.
template <class T> T operand(const T&);
template <class T> T operand(const Indexed<T>&);

/// The descriptor for Stored elements and results of type T.
template <class T, class Stored, class Descriptor>
Result<Descriptor> with_types(Descriptor descriptor) {
  using Operand = decltype(operand(std::declval<T>()));
  const auto refuse = [](const char* why) { return Error{ErrorCode::invalid_argument, why}; };
  if (descriptor.monoid) return descriptor;
  if constexpr (std::is_arithmetic_v<Operand>) {
    const bool indexed = descriptor.op == Op::argmin || descriptor.op == Op::argmax;
    if (indexed == std::is_arithmetic_v<T>) {
      return refuse("the result's type must be Indexed<T> for argmin and argmax, and only then");
    }
    if (!std::is_same_v<Operand, Stored> && descriptor.transform.input.empty()) {
      return refuse("the input's type is not the result's; name it in transform.input");
    }
    descriptor.type = type_of<Operand>;
    return descriptor;
  } else {
    return refuse("the result's type is not a number, so the descriptor needs a monoid");
  }
}

} // namespace detail

/// The typed scans and reductions of a Device. Results have the input's type unless another is
/// named, as in `reduce<Indexed<float>>(values, {.op = Op::argmax})`. The result's type replaces
/// the descriptor's `type`.
template <class Self> class ScanCalls {
public:
  template <class Named = void, Array R, class T = FoldResult<Named, R>>
  Result<std::vector<T>> scan(const R& input, const ScanDescriptor& descriptor = {},
                              const std::optional<FoldResult<Named, R>>& initial = {},
                              const SnippetArgs& wgsl = {}) const {
    const auto typed = detail::with_types<T, Element<R>>(descriptor);
    if (!typed) return typed.error();
    std::vector<T> output(std::size(input) + (descriptor.append_total ? 1 : 0));
    const Status ok = host::scan(
        self(), *typed, {bytes_of(input), writable_bytes_of(output), scalar(initial), {}, wgsl});
    if (!ok) return ok.error();
    return output;
  }

  template <class Named = void, Array R, class T = FoldResult<Named, R>>
  Result<T> reduce(const R& input, const ReduceDescriptor& descriptor = {},
                   const std::optional<FoldResult<Named, R>>& initial = {},
                   const SnippetArgs& wgsl = {}) const {
    const auto typed = detail::with_types<T, Element<R>>(descriptor);
    if (!typed) return typed.error();
    T output[1]{};
    const Status ok = host::reduce(
        self(), *typed, {bytes_of(input), writable_bytes_of(output), scalar(initial), wgsl});
    if (!ok) return ok.error();
    return output[0];
  }

private:
  friend Self;
  ScanCalls() = default;

  const Self& self() const { return static_cast<const Self&>(*this); }

  template <class T> static Scalar scalar(const std::optional<T>& value) {
    return value ? Scalar{*value} : Scalar{};
  }
};

} // namespace upsweep::host
