#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/extent.hpp"
#include "core/launch.hpp"
#include "core/target.hpp"
#include "core/text.hpp"

namespace upsweep::core {

struct BufferFacts {
  std::uint64_t size = 0;
  std::uint64_t usage = 0;
};

/// How the core learns about the caller's buffers.
using BufferQuery = std::function<BufferFacts(Buffer)>;

/// Builds one call's Plan. The first refusal sticks and later dispatches are dropped, so a
/// primitive's planner reads straight down and checks ok() only before it relies on an argument.
class Planner {
public:
  /// What a survey of smaller calls cuts the counts to: the call's own, and any others.
  using Limits = std::array<std::uint32_t, 2>;

  Planner(const Target& target, BufferQuery query);
  /// For a survey. Without a query it learns only scratch sizes: buffers are not looked at, and
  /// nothing is composed. With one, it plans each dispatch in its own layout and in the general
  /// one.
  Planner(const Target& target, BufferQuery query, Limits limits);

  const Target& target() const { return target_; }
  const Policy& policy() const { return target_.policy(); }
  /// A workgroup size: `wanted`, or what the device allows.
  std::uint32_t threads(std::uint32_t wanted) const {
    return std::min(wanted, std::bit_floor(target_.device().max_threads));
  }
  std::uint32_t threads() const { return threads(policy().threads); }
  bool only_sizes() const { return !query_; }
  /// Whether the view has no size, and its buffer may be a placeholder.
  bool is_unsized(const View& view) const { return only_sizes() && view.size == whole; }
  bool surveys() const { return limits_.has_value(); }
  /// The capacities that count() has checked so far, before a survey cut them.
  const std::vector<std::uint32_t>& capacities() const { return capacities_; }
  /// When only sizing: the tile of each dispatch so far.
  const std::vector<std::uint32_t>& tiles() const { return tiles_; }
  bool ok() const { return !error_; }
  void refuse(Error error);
  template <class... Parts> void refuse(std::string_view argument, const Parts&... parts) {
    refuse(Error{ErrorCode::invalid_argument, cat(argument, ": ", parts...)});
  }

  // Arguments, for CheckedCall. Names must outlive the planner.

  /// Checks a call's count. A GpuCount without a capacity gets `held`, what its arrays hold.
  Extent count(const Count& count, std::uint64_t held, std::string_view name = "count");
  /// The elements that fit in the view, at most max_count. When only sizing, a view without a size
  /// is taken to hold `assumed`.
  std::uint32_t room(const View& view, std::uint32_t bytes,
                     std::uint32_t assumed = max_count) const;
  Array input(std::string_view name, const View& view, std::uint32_t bytes, std::uint32_t length,
              std::uint64_t usage = usage::storage) {
    return add_operand(argument(name, view, bytes, length, usage), false, {});
  }
  /// Refuses overlaps with other arguments, except being exactly one of the inputs `in_place`.
  Array output(std::string_view name, const View& view, std::uint32_t bytes, std::uint32_t length,
               std::span<const Array> in_place = {}) {
    return add_operand(argument(name, view, bytes, length, usage::storage), true, in_place);
  }
  /// One optional element. A number must be of `type`, if that is given.
  Array scalar(std::string_view name, const Scalar& scalar, std::uint32_t bytes,
               std::optional<Type> type);

  // The plan's own memory.

  /// A buffer of its own, dirty, until the current Scope ends. It has Storage usage and `also`.
  Array scratch(std::uint32_t bytes, std::uint32_t length, std::uint64_t also = 0);
  /// Read-only elements among the parameters.
  Array constant(std::span<const std::uint32_t> words, std::uint32_t bytes);
  Array persistent() const;
  /// The u32 that `word` holds at this point of the plan, clamped to `capacity`.
  Extent gpu_extent(const Array& word, std::uint32_t capacity);
  /// If the last dispatch reads a GPU count and `scratch` is small, lets it zero all of that too.
  bool clear_with_count(const Array& scratch);
  /// One u32 that holds the number, for a kernel whose grid follows another.
  Array value_of(const Extent& extent);

  // Work.

  /// Prefixes labels while it lives, and then frees the scratch taken meanwhile for reuse.
  class Scope {
  public:
    Scope(Planner& planner, std::string_view label);
    Scope(const Scope&) = delete;
    Scope& operator=(const Scope&) = delete;
    ~Scope();

  private:
    Planner& planner_;
    std::size_t label_length_;
    std::uint32_t scratch_in_use_;
  };

  /// Refuses the call unless the launch would fit the device with `more` storage buffers. A planner
  /// passes what its largest counts would add, so that a call fits at every count or at none.
  void require_storage_buffers(const Launch& launch, std::uint32_t more);
  /// Adds a dispatch, unless its grid is always empty.
  void dispatch(std::string_view label, Launch launch, const Grid& grid);
  /// Reports how the call runs. The outermost primitive speaks first, and only that counts.
  void describe(Method method);

  Result<Plan> finish();
  /// Refuses scratch from the caller that does not serve the finished plan.
  Status check_scratch(const Plan& plan, std::span<const View> scratch) const;

private:
  struct Operand {
    Array array;
    bool written = false;
  };
  // A GPU count, and the grids that follow it: see kernels/grids.wgsl.
  struct GpuGrids {
    Array table;
    Array slots;
    std::uint32_t used = 0;
  };

  BufferFacts facts(Buffer buffer) const;
  Array argument(std::string_view name, const View& view, std::uint32_t bytes, std::uint32_t length,
                 std::uint64_t usage);
  Array add_operand(const Array& array, bool written, std::span<const Array> in_place);
  std::uint64_t add_parameters(std::span<const std::uint32_t> words);
  Range grid_slot(const Grid& grid, std::uint32_t gpu);
  void add_dispatch(const Launch& launch, const PortLayout& layout, const Grid& grid);

  const Target& target_;
  BufferQuery query_; ///< Empty when only sizing.
  std::optional<Limits> limits_;
  std::vector<std::uint32_t> capacities_;
  bool took_capacity_ = false; ///< From the inputs, for a GpuCount without one.
  std::optional<Error> error_;
  Plan plan_;
  std::vector<Operand> operands_;
  std::vector<GpuGrids> gpu_grids_;
  std::optional<Launch> just_counted_; ///< The last dispatch, if it reads a GPU count.
  std::vector<std::uint32_t> tiles_;
  std::string label_;
  std::uint32_t scratch_in_use_ = 0;
};

using PlanFunction = std::function<void(Planner&)>;

} // namespace upsweep::core
