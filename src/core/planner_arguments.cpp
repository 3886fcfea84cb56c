// The Planner's checks of a call's arguments.

#include <algorithm>
#include <cstring>

#include "core/planner.hpp"

namespace upsweep::core {
namespace {

std::string_view usage_name(std::uint64_t missing) {
  if ((missing & usage::storage) != 0) return "Storage";
  return (missing & usage::uniform) != 0 ? "Uniform" : "Indirect";
}

// Bindings cover whole words, so a buffer's last odd bytes are out of reach.
std::uint64_t usable_bytes(const View& view, std::uint64_t buffer_size) {
  const std::uint64_t end = round_down(buffer_size, 4);
  return std::min(view.size, end - std::min(end, view.offset));
}

std::string in_place_rule(const Array& output, const Array& input) {
  constexpr const char* rule = "; in place, the two views must be the same";
  if (output.bytes == input.bytes) return rule;
  return cat(rule, " and have elements of one size, not ", output.bytes, " and ", input.bytes,
             " bytes");
}

} // namespace

BufferFacts Planner::facts(Buffer buffer) const {
  return query_ ? query_(buffer) : BufferFacts{whole / 2, ~std::uint64_t{0}};
}

std::uint32_t Planner::room(const View& view, std::uint32_t bytes, std::uint32_t assumed) const {
  if (is_unsized(view)) return assumed;
  if (!view) return 0;
  const std::uint64_t usable = usable_bytes(view, facts(view.buffer).size);
  if (usable < bytes) return 0;
  const std::uint64_t elements = (usable - bytes) / std::max(view.stride, bytes) + 1;
  return static_cast<std::uint32_t>(std::min<std::uint64_t>(elements, max_count));
}

Extent Planner::count(const Count& count, std::uint64_t held, std::string_view name) {
  if (!count.is_given()) refuse(name, "is required; give a number, even zero, or a GpuCount");
  std::uint64_t capacity = count.capacity;
  if (count.gpu && capacity == whole) {
    took_capacity_ = true;
    capacity = held;
    if (capacity == whole) refuse(name, "give the GpuCount a capacity, or a view to take it from");
  }
  if (capacity > max_count) {
    refuse(Error{ErrorCode::limit_exceeded,
                 cat(name, ": ", capacity, " is more than a call takes, ", max_count)});
    return {};
  }
  const std::uint32_t limit = limits_ ? limits_->at(capacities_.empty() ? 0 : 1) : max_count;
  const std::uint32_t limited = std::min(capacities_.emplace_back(capacity), limit);
  if (!count.gpu) return {limited};
  // Not an operand: it is read before anything is written, so an output may overlap it.
  return gpu_extent(argument(name, *count.gpu, 4, 1, usage::storage), limited);
}

Array Planner::argument(std::string_view name, const View& view, std::uint32_t bytes,
                        std::uint32_t length, std::uint64_t usage) {
  if (!view) refuse(name, "is required, but has no buffer");
  if (!ok()) return {};
  const BufferFacts buffer = facts(view.buffer);
  const std::uint32_t stride = view.stride == 0 ? bytes : view.stride;
  const std::uint32_t unit = std::min(bytes, 4U);
  const std::uint64_t alignment = usage == usage::uniform ? binding_alignment : unit;
  if ((buffer.usage & usage) == 0) {
    refuse(name, "the buffer lacks the usage ", usage_name(usage));
  } else if (view.offset % alignment != 0) {
    refuse(name, "the offset ", view.offset, " is not a multiple of ", alignment, " bytes");
  } else if (stride < bytes || stride % unit != 0) {
    refuse(name, "the stride ", stride, " must be a multiple of ", unit, " and at least ", bytes);
  } else if (view.offset > buffer.size) {
    refuse(name, "the offset ", view.offset, " is past the end of a buffer of ", buffer.size,
           " bytes");
  } else if (room(view, bytes) < length) {
    refuse(
        name, "has room for ", room(view, bytes), " elements of ", bytes, " bytes; the call needs ",
        length, buffer.size % 4 == 0 ? "" : " (a buffer's size counts in whole 4-byte words)",
        took_capacity_
            ? "; a GpuCount without a capacity may reach all that the inputs hold, so give it one"
            : "");
  }
  if (!ok()) return {};
  return {name,  {BufferId::Kind::argument, view.buffer}, buffer.size, view.offset, bytes, stride,
          length};
}

Array Planner::add_operand(const Array& array, bool written, std::span<const Array> in_place) {
  for (const Operand& other : operands_) {
    if (!(written || other.written) || !overlap(array, other.array)) continue;
    const bool may_replace = std::ranges::count(in_place, other.array.name, &Array::name) != 0;
    if (may_replace && !other.written && same_place(array, other.array)) {
      const std::uint64_t begin = round_down(array.offset, 4);
      plan_.overwritten.emplace_back(array.buffer.argument, begin,
                                     round_up(other.array.end(), 4) - begin);
      continue;
    }
    refuse(array.name, "bytes ", array.offset, " to ", array.end(), " overlap ", other.array.name,
           ", bytes ", other.array.offset, " to ", other.array.end(), " of the same buffer",
           may_replace ? in_place_rule(array, other.array) : "");
  }
  if (array) operands_.push_back({array, written});
  return array;
}

Array Planner::scalar(std::string_view name, const Scalar& scalar, std::uint32_t bytes,
                      std::optional<Type> type) {
  if (!scalar) return {};
  if (scalar.view) return input(name, scalar.view, bytes, 1);
  if (type && scalar.type && scalar.type != type && is_valid(*scalar.type)) {
    refuse(name, "is of type ", upsweep::name(*scalar.type), ", not ", upsweep::name(*type));
  } else if (scalar.bytes.size() != bytes) {
    refuse(name, "has ", scalar.bytes.size(), " bytes; an element has ", bytes);
  }
  if (!ok()) return {};
  std::vector<std::uint32_t> words(ceil_div(bytes, 4));
  std::memcpy(words.data(), scalar.bytes.data(), bytes);
  return constant(words, bytes);
}

Status Planner::check_scratch(const Plan& plan, std::span<const View> scratch) const {
  if (scratch.size() < plan.scratch.size()) {
    return Error{ErrorCode::invalid_argument, cat("scratch: the call needs ", plan.scratch.size(),
                                                  " buffers, not ", scratch.size())};
  }
  for (std::size_t index = 0; index < plan.scratch.size(); ++index) {
    const auto refusal = [&](const auto&... parts) {
      return Error{ErrorCode::invalid_argument, cat("scratch[", index, "]: ", parts...)};
    };
    const View& view = scratch[index];
    const ScratchNeed& need = plan.scratch[index];
    if (!view) return refusal("has no buffer");
    const BufferFacts buffer = facts(view.buffer);
    if (const std::uint64_t missing = need.usage & ~buffer.usage; missing != 0) {
      return refusal("the buffer lacks the usage ", usage_name(missing));
    }
    if (view.offset % binding_alignment != 0) {
      return refusal("the offset ", view.offset, " is not a multiple of ", binding_alignment,
                     " bytes");
    }
    if (const std::uint64_t usable = usable_bytes(view, buffer.size); usable < need.size) {
      return refusal("has ", usable, " bytes; the call needs ", need.size);
    }
    bool shared = std::ranges::count(scratch.first(index), view.buffer, &View::buffer) != 0;
    for (const Dispatch& dispatch : plan.dispatches) {
      for (const Range& range : dispatch.bindings) shared |= range.buffer.argument == view.buffer;
    }
    if (shared) return refusal("needs a buffer that no argument and no other scratch uses");
  }
  return {};
}

} // namespace upsweep::core
