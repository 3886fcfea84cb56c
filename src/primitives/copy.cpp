#include "primitives/copy.hpp"

#include "primitives/implementation.hpp"

namespace upsweep::core {
namespace {

// The elements before the first cache line that starts in the array, if one starts with an element.
std::uint32_t head_of(const Policy& policy, const Array& array) {
  const auto bytes =
      static_cast<std::uint32_t>(round_up(array.offset, policy.cache_line_bytes) - array.offset);
  return array.packed() && bytes % array.bytes == 0 ? bytes / array.bytes : 0;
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

// Wider vectors are no quicker where they are aligned, and far slower where they are not.
std::uint32_t map_vector_length(std::uint32_t output_bytes, std::uint32_t widest_bytes) {
  if (output_bytes >= 8 || widest_bytes > 8) return 1;
  return std::max(widest_bytes < 4 ? 1 : vector_length(widest_bytes), 4 / output_bytes);
}

void plan_map(Planner& planner, std::string_view label, Launch launch, const Array& output,
              const Extent& count, std::uint32_t input_words, std::uint32_t vector) {
  const std::uint32_t rows =
      ceil_div(planner.policy().words_in_flight, vector * std::max(input_words, output.words()));
  const std::uint32_t tile = launch.threads() * rows * vector;
  launch.flag("BY_ELEMENTS", vector == 1)
      .constant("TILE", tile)
      .constant("ROWS", rows)
      .constant("VECTOR", vector)
      .constant("ITEMS", rows * vector)
      .write("output", output, vector)
      .param("head", head_of(planner.policy(), output));
  planner.require_storage_buffers(launch, 0);
  planner.dispatch(label, std::move(launch), {count, tile});
}

void plan_copy(Planner& planner, std::string_view label, const Array& input, const Array& output,
               const Extent& count) {
  if (same_place(input, output)) return;
  const bool by_words = output.words() > 2;
  const std::uint32_t vector =
      by_words ? 0 : map_vector_length(output.bytes, std::max(input.bytes, output.bytes));
  Launch launch{"kernels/copy", planner.threads()};
  launch.flag("BY_WORDS", by_words).read("input", input, vector);
  if (!by_words)
    return plan_map(planner, label, std::move(launch), output, count, input.words(), vector);
  const std::uint32_t tile =
      ceil_div(launch.threads() * planner.policy().words_in_flight, output.words());
  planner.dispatch(label, launch.constant("TILE", tile).write("output", output), {count, tile});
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
