#pragma once

// Keys that a snippet computes from stored elements, as kernels read those.

#include <optional>
#include <string_view>

#include "core/user_code.hpp"
#include "sort/job.hpp"

namespace upsweep::core {

class KeySnippet {
public:
  /// Nothing for an empty `transform`.
  static Result<std::optional<KeySnippet>> create(Type key, const Transform& transform,
                                                  const SnippetScope& scope);

  const Shader& shader() const { return shader_; }

  /// One call's keys.
  struct Keys {
    const KeySnippet& snippet;
    Array stored;
    UserCode::Inputs inputs;

    /// Gives a kernel what a read-only port `keys` would: `keys_read` and `keys_read_vector`.
    void attach(Launch& launch, std::uint32_t vector) const;
    /// Refuses the call unless a kernel can have them and `more` storage buffers.
    void require_storage_buffers(Planner& planner, std::uint32_t more) const;
    /// Writes them to `output`.
    void plan_write(Planner& planner, const Array& output, const Extent& count) const;
    /// Makes them the job's. Its first read keeps them in scratch,
    /// so later passes neither read the stored elements again, nor round a key differently.
    void feed(Planner& planner, SortJob& job) const;
  };

private:
  KeySnippet(Type key, Shader shader) : key_(key), shader_(std::move(shader)) {}

  Type key_;
  Shader shader_;
};

} // namespace upsweep::core
