#include "primitives/key_snippet.hpp"

#include <algorithm>

#include "primitives/copy.hpp"

namespace upsweep::core {

Result<std::optional<KeySnippet>> KeySnippet::create(Type key, const Transform& transform,
                                                     const SnippetScope& scope) {
  UserCode user{scope};
  const bool is_given = !transform.body.empty() || !transform.input.empty();
  if (is_given) {
    user.add_element("transform.input", transform.input, key);
    user.add_number(key, "Computed", "computed");
    user.add_function("transform.body", "transform", {{"x", "Stored"}, {"i", "u32"}}, "Computed",
                      transform.body);
  }
  if (!user.status()) return user.status().error();
  return is_given ? std::optional{KeySnippet{key, user.shader()}} : std::nullopt;
}

void KeySnippet::Keys::attach(Launch& launch, std::uint32_t vector) const {
  const std::uint32_t bytes = size_of(snippet.key_);
  launch.with(snippet.shader_)
      .read("stored", stored, vector)
      .constant("KEYS_WORDS", ceil_div(bytes, 4))
      .constant("KEYS_VECTOR", vector)
      .constant("KEY_MASK", bytes < 4 ? (1U << (8 * bytes)) - 1 : ~0U)
      .shader.include("value/computed_key.wgsl");
  inputs.attach(launch);
}

void KeySnippet::Keys::require_storage_buffers(Planner& planner, std::uint32_t more) const {
  Launch launch{"", least_threads};
  attach(launch, 1);
  planner.require_storage_buffers(launch, more);
}

void KeySnippet::Keys::plan_write(Planner& planner, const Array& output,
                                  const Extent& count) const {
  const std::uint32_t vector =
      map_vector_length(output.bytes, std::max(output.bytes, stored.bytes));
  Launch launch{"kernels/compute_keys", planner.threads()};
  attach(launch, vector);
  plan_map(planner, "keys", std::move(launch), output, count, stored.words(), vector);
}

void KeySnippet::Keys::feed(Planner& planner, SortJob& job) const {
  // The kept keys, and the counters of the first read.
  require_storage_buffers(planner, 2);
  const std::uint32_t bytes = size_of(snippet.key_);
  // A vector is one load, or else fills a word of narrow keys.
  const std::uint32_t vector =
      std::max(vector_length(std::max({bytes, stored.bytes, 4U})), 4 / bytes);
  const Array kept = planner.scratch(bytes, round_up(job.count.capacity, vector));
  job.keys.in = kept;
  job.generate = [keys = *this, kept, vector](Launch& launch) {
    keys.attach(launch, vector);
    launch.constant("VECTOR", vector)
        .constant("ROWS", 4 / vector)
        .constant("INPUT_WORDS", kept.words())
        .write("kept", kept, vector)
        .shader.include("tile/computed_keys.wgsl");
  };
}

} // namespace upsweep::core
