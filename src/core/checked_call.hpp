#pragma once

#include <cstdint>
#include <vector>

#include "core/lengths.hpp"
#include "core/user_code.hpp"

namespace upsweep::core {

/// A call's buffer arguments, checked as its primitive's table says. They are looked up by the
/// members of the very Args that were checked: `call[args.keys]`.
class CheckedCall {
public:
  /// Refusals go to the planner. After one, nothing here may be used.
  CheckedCall(Planner& planner, const table::Table& table, const void* args);

  const Extent& count() const { return count_; }
  const Extent& second_count() const { return second_count_; }
  /// The number of segments, if they are given by offsets.
  const Extent& segments() const { return segments_; }
  std::uint32_t bins() const { return static_cast<std::uint32_t>(lengths_.bins); }

  /// An absent Array for an argument that was left out, unless it then is in place.
  Array operator[](const View& member) const { return find(&member); }
  Array operator[](const Scalar& member) const { return find(&member); }
  std::vector<Array> operator[](const std::vector<View>& member) const;
  UserCode::Inputs operator[](const SnippetArgs& member) const {
    return {(*this)[member.uniforms], (*this)[member.buffers]};
  }

private:
  void check_presence(Planner& planner) const;
  Extent check_count(Planner& planner, std::string_view name, std::size_t offset,
                     table::Length length) const;
  Array check_array(Planner& planner, std::size_t index) const;
  /// Null if the argument is left out.
  const View* view_of(const table::Argument& argument) const;
  bool is_at(const table::Argument& argument, const void* member) const;
  Array find(const void* member) const;

  const table::Table& table_;
  const void* args_;
  Extent count_;
  Extent second_count_;
  Extent segments_;
  Lengths lengths_;
  std::vector<Array> arrays_; ///< For each of the table's arguments.
};

} // namespace upsweep::core
