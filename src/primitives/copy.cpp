#include "primitives/copy.hpp"

#include "primitives/implementation.hpp"

namespace upsweep::core {
namespace {

void dispatch_copy(Planner& planner, std::string_view label, const Array& input,
                   const Array& output, const Extent& count) {
  const std::uint32_t threads = planner.threads();
  const Policy& policy = planner.policy();
  const bool by_words = output.words() > 2;
  const std::uint32_t length =
      by_words ? 0 : packed_vector_length(std::max(input.bytes, output.bytes));
  const std::uint32_t rows =
      std::min(policy.words_in_flight / 4, policy.elements_in_flight / std::max(length, 1U));
  const std::uint32_t tile =
      by_words ? ceil_div(threads * rows * 4, output.words()) : threads * rows * length;
  planner.dispatch(label,
                   Launch{"kernels/copy", threads}
                       .flag("BY_WORDS", by_words)
                       .constant("TILE", tile)
                       .constant("ROWS", rows)
                       .constant("VECTOR", length)
                       .constant("ITEMS", rows * length)
                       .read("input", input, length)
                       .write("output", output, length),
                   {count, tile});
}

} // namespace

Status check_payload(std::string_view name, Payload payload) {
  if (payload.bytes % 4 == 0 && payload.bytes <= max_payload_bytes) return {};
  return Error{ErrorCode::invalid_argument,
               cat(name, ": has ", payload.bytes, " bytes; it must be a multiple of 4, at most ",
                   max_payload_bytes)};
}

Status check_element(Payload element) {
  if (element.bytes == 0) return Error{ErrorCode::invalid_argument, "element: has no size"};
  return element.bytes <= 2 ? Status{} : check_payload("element", element);
}

void plan_copy(Planner& planner, std::string_view label, const Array& input, const Array& output,
               const Extent& count) {
  if (same_place(input, output)) return;
  const Policy& policy = planner.policy();
  const std::uint32_t n = count.capacity;
  if (output.offset % 16 == 0 || count.gpu || !output.packed() || output.bytes > 8 ||
      output.offset % output.bytes != 0 ||
      std::uint64_t{n} * output.bytes < policy.long_copy_bytes) {
    return dispatch_copy(planner, label, input, output, count);
  }
  // With its ends apart, the rest is stored in whole vectors and cache lines.
  const auto head =
      static_cast<std::uint32_t>(round_up(output.offset, policy.cache_line_bytes) - output.offset) /
      output.bytes;
  const std::uint32_t body = round_down(n - head, 16 / output.bytes);
  for (const auto& [first, length] :
       {std::pair{0U, head}, {head, body}, {head + body, n - head - body}})
    dispatch_copy(planner, label, input.slice(first, length), output.slice(first, length),
                  {length});
}

void plan_fill(Planner& planner, std::string_view label, const Array& output, const Extent& count,
               std::uint32_t word, std::uint32_t step) {
  const std::uint32_t threads = planner.threads();
  const std::uint32_t tile =
      ceil_div(threads * planner.policy().words_in_flight / 4, output.words());
  planner.dispatch(label,
                   Launch{"kernels/fill", threads}
                       .constant("TILE", tile)
                       .write("output", output)
                       .param("word", word)
                       .param("step", step),
                   {count, tile});
}

void plan_clear(Planner& planner, const Array& scratch, const Extent& count) {
  if (!planner.clear_with_count(scratch.slice(0, count.capacity)))
    plan_fill(planner, "clear", scratch, count);
}

Array copy_if_in_place(Planner& planner, const Array& input, const Array& output,
                       const Extent& count) {
  if (!same_place(input, output)) return input;
  const Array copy = planner.scratch(input.words() * 4, count.capacity);
  plan_copy(planner, cat("copy ", input.name), input, copy, count);
  return copy;
}

Result<Implementation> implement(const CopyDescriptor& d) {
  if (const Status valid = check_element(d.element); !valid) return valid.error();
  return planned_by<CopyArgs>([](Planner& planner, const CopyArgs& args, const CheckedCall& call) {
    plan_copy(planner, "copy", call[args.input], call[args.output], call.count());
  });
}

} // namespace upsweep::core
