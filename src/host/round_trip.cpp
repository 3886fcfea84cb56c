// One call of any primitive on host arrays, as its table describes it.

#include <algorithm>
#include <bit>
#include <cstring>
#include <limits>
#include <utility>

#include "core/arithmetic.hpp"
#include "core/host_arrays.hpp"
#include "core/text.hpp"
#include "host/gpu.hpp"

namespace upsweep::host {
namespace {

using core::cat;
using table::Argument;
using table::Length;
using table::Presence;
using table::Role;

/// Of a host array. Larger chunks would only hold more GPU memory, since the transfers take nearly
/// all the time.
constexpr std::uint64_t largest_chunk = 128U << 20U;

/// An address on the host, or an offset into a buffer.
std::uint64_t start(const Input& array) {
  if (array.resident()) return array.view().offset;
  return reinterpret_cast<std::uintptr_t>(array.host().data());
}

bool overlap(const Input& a, const Input& b) {
  return !a.empty() && !b.empty() && a.view().buffer == b.view().buffer &&
         start(a) < start(b) + b.size() && start(b) < start(a) + a.size();
}

bool is_output(const Argument& argument) {
  return argument.role == Role::output || argument.role == Role::output_count;
}

bool lacks_room(const Error& error) {
  return error.code == ErrorCode::out_of_memory || error.code == ErrorCode::limit_exceeded;
}

/// The bytes of an argument's array that belong to a chunk of the call's elements.
template <class Span>
Span part_of(const Span& array, const Argument& argument, std::uint64_t first,
             std::uint64_t length) {
  if (argument.length != Length::per_element) return array;
  return array.subspan(first * argument.element.bytes,
                       (length + argument.extra) * argument.element.bytes);
}

} // namespace

core::HostArray contents_of(const Input& array) {
  if (array.resident()) return {array.size()};
  return {array.size(), [bytes = array.host()](std::uint64_t first, std::span<std::uint32_t> out) {
            std::memcpy(out.data(), &bytes[first * word], out.size_bytes());
          }};
}

bool is_needed(const Argument& argument) {
  return argument.presence == Presence::required || argument.presence == Presence::in_place;
}

/// The GPU buffers are kept from call to call, so only one may run on a device at a time.
///
/// A primitive whose Args have a `first_index` is streamed in chunks. Its `initial` then gets the
/// one-element output of the chunk before, and `accumulate` is set from the second chunk on.
class RoundTrip {
public:
  RoundTrip(const Device& device, const detail::Call& call)
      : device_(device), call_(call), slots_(call.table.arguments.size()) {}

  /// Takes the arrays. Refuses wrong names, sizes, indices and offsets, and overlapping outputs.
  Status check(const Arrays& arrays) {
    const std::vector<Argument>& arguments = call_.table.arguments;
    const auto place = [&](std::string_view name, const Slot& slot, bool output) -> Status {
      const auto index = call_.table.find(name);
      if (!index || is_output(arguments[*index]) != output ||
          arguments[*index].view(call_.args) == nullptr) {
        return Error{ErrorCode::invalid_argument,
                     cat(name, " is not an ", output ? "output" : "input", " of this primitive")};
      }
      if (slot.array && !slot.array->empty()) slots_[*index] = slot;
      return {};
    };
    for (const auto& list : call_.table.lists) {
      auto& views = table::member_at<std::vector<View>>(call_.args, list.offset);
      if (views.empty()) views.resize(list.size);
    }
    for (const auto& [name, array] : arrays.inputs) {
      if (Status known = place(name, {array}, false); !known) return known;
    }
    for (const auto& [name, array] : arrays.outputs) {
      if (Status known = place(name, {array, array.host()}, true); !known) return known;
    }

    std::vector<std::optional<core::HostArray>> sizes(slots_.size());
    for (std::size_t i = 0; i < slots_.size(); ++i) {
      // Inputs are never changed, so an output cannot default to one. A missing array that the call
      // needs counts as an empty one, unless the Args have a view for it.
      const View* view = arguments[i].view(call_.args);
      std::optional<Input>& array = slots_[i].array;
      if (!array && view != nullptr && *view) {
        if (arguments[i].role == Role::count) {
          return Error{ErrorCode::invalid_argument,
                       cat(arguments[i].name,
                           " is a GpuCount, but here the arrays give the counts; "
                           "bind the call on the Context instead")};
        }
        if (arguments[i].length == Length::per_element ||
            arguments[i].contents == table::Contents::offsets) {
          return Error{ErrorCode::invalid_argument,
                       cat(arguments[i].name, " is a view in the Args; name it among the arrays")};
        }
        slots_[i].buffer = *view;
      } else if (!array && view != nullptr && is_needed(arguments[i])) {
        array.emplace();
      }
      if (array) sizes[i] = contents_of(*array);
    }
    const auto lengths = core::check_host_arrays(call_.table, call_.args, sizes);
    if (!lengths) return lengths.error();
    count_ = table::member_at<Count>(call_.args, call_.table.count).capacity;
    return check_overlaps();
  }

  /// Returns the output count if there is one, or else the count.
  Result<std::size_t> run() {
    auto* const first_index = option<std::uint32_t>("first_index");
    auto* const initial = option<Scalar>("initial");
    std::uint64_t chunk = count_;
    std::uint64_t carry_size = 0;
    for (std::size_t i = 0; i < slots_.size(); ++i) {
      const Argument& argument = call_.table.arguments[i];
      const std::uint64_t size = argument.element.bytes;
      if (first_index == nullptr || size == 0) continue;
      if (argument.role == Role::scalar) carry_size = size;
      if (argument.length != Length::per_element) continue;
      std::uint64_t most = chunk_length(device_, size);
      if (slots_[i].array && !slots_[i].array->resident())
        most = std::min(most, largest_chunk / size / 256 * 256);
      if (argument.extra != 0 && most > 256) most -= 256; // The extra element must fit too.
      chunk = std::min(chunk, most);
    }
    if (first_index != nullptr && call_.uses_indices &&
        count_ + *first_index > std::numeric_limits<std::uint32_t>::max()) {
      return Error{ErrorCode::limit_exceeded,
                   cat("indices and counts are u32, too narrow for ", count_, " elements")};
    }
    if (const Status taken = take_buffers(chunk); !taken) return taken.error();
    // A chunk reads one of these and writes the other.
    View carries[2];
    for (View& carry : carries) {
      if (initial == nullptr || chunk == count_) break;
      const auto buffer = take_buffer(carry_size);
      if (!buffer) return buffer.error();
      carry = *buffer;
    }

    std::uint64_t first = 0;
    for (; first + chunk < count_; first += chunk) {
      if (auto done = run_chunk(first, chunk, carries[0]); !done) return done;
      *first_index += static_cast<std::uint32_t>(chunk);
      if (initial != nullptr) *initial = carries[0];
      if (auto* const accumulate = option<bool>("accumulate")) *accumulate = true;
      std::swap(carries[0], carries[1]);
    }
    return run_chunk(first, count_ - first, {});
  }

  /// A sort of host arrays that the device has no room for is split into runs.
  Result<std::size_t> run_sort(const SortDescriptor& descriptor) {
    // If the device lacks room for this many keys, splitting them further will not help.
    constexpr std::size_t short_run = 1U << 16U;
    if (std::ranges::any_of(slots_, [](const Slot& s) { return s.array && s.array->resident(); }))
      return run();
    // Narrow keys are widened to a word on the device.
    const std::uint64_t longest_run =
        chunk_length(device_, std::max({4U, size_of(descriptor.key), descriptor.value.bytes}));
    if (count_ <= longest_run) {
      auto done = run();
      if (done || count_ <= short_run || has_downloaded_ || !lacks_room(done.error())) return done;
      device_.trim();
    }
    const auto slot = [&](std::string_view name) {
      return slots_[call_.table.find(name).value_or(0)];
    };
    const Status sorted =
        sort_in_runs(device_, descriptor,
                     {slot("keys").array.value_or(Input{}), slot("values").array.value_or(Input{}),
                      slot("output_keys").download, slot("output_values").download,
                      slot("output_indices").download, static_cast<SortArgs*>(call_.args)->bits},
                     std::min(longest_run, (count_ + 1) / 2));
    return sorted ? Result<std::size_t>{count_} : sorted.error();
  }

  static Status read(const Device& device, const View& from, WritableBytes out) {
    return out.empty() ? device.wait() : device.gpu_->staging.read(from.buffer, from.offset, out);
  }

private:
  /// What one of the table's arguments has.
  struct Slot {
    std::optional<Input> array;
    WritableBytes download; ///< The same, if it is an output in host memory.
    View buffer;            ///< Where a host array goes on the device, or else the Args' own view.
  };

  template <class T> T* option(std::string_view name) const {
    const auto field = std::ranges::find(call_.table.args, name, &table::Field::name);
    return field == call_.table.args.end() ? nullptr
                                           : &table::member_at<T>(call_.args, field->offset);
  }

  /// Whether an output's old elements matter: the call adds to them, or leaves some in between.
  bool keeps_elements(const Argument& output) const {
    const bool* accumulate = option<bool>("accumulate");
    const View* gpu_k = option<View>("gpu_k");
    return output.length == Length::whole || (accumulate != nullptr && *accumulate) ||
           (gpu_k != nullptr && *gpu_k);
  }

  Status check_overlaps() const {
    const std::vector<Argument>& arguments = call_.table.arguments;
    for (std::size_t i = 0; i < slots_.size(); ++i) {
      if (!is_output(arguments[i])) continue;
      const Input output = slots_[i].array.value_or(Input{});
      for (std::size_t j = 0; j < slots_.size(); ++j) {
        const Input other = slots_[j].array.value_or(Input{});
        if (i == j || !overlap(output, other)) continue;
        const bool same = start(output) == start(other) && output.size() == other.size();
        if (same && arguments[i].may_be_in_place_of(j)) continue;
        return Error{ErrorCode::invalid_argument,
                     cat(arguments[i].name, " overlaps ", arguments[j].name,
                         "; an output must be apart, or be exactly its own input")};
      }
    }
    return {};
  }

  Result<View> take_buffer(std::uint64_t bytes) {
    if (const std::uint64_t most = device_.limits().maxStorageBufferBindingSize; bytes > most) {
      return Error{ErrorCode::limit_exceeded,
                   cat(bytes, " bytes are more than this device binds at once, ", most,
                       "; split the array")};
    }
    auto& kept = device_.gpu_->kept_buffers;
    if (buffers_taken_ == kept.size()) kept.emplace_back();
    DeviceBuffer& buffer = kept[buffers_taken_++];
    const std::uint64_t size = std::max(word, whole_words(bytes));
    if (buffer.size() < size) {
      buffer = {};
      // Up to an eighth more, so that slowly growing calls seldom allocate.
      const std::uint64_t roomy =
          core::round_up(size, std::max<std::uint64_t>(4096, std::bit_floor(size) / 8));
      auto grown = device_.buffer(roomy <= device_.limits().maxBufferSize ? roomy : size);
      if (!grown) return grown.error();
      buffer = std::move(*grown);
    }
    return buffer.view(0, bytes);
  }

  Status take_buffers(std::uint64_t chunk) {
    for (std::size_t i = 0; i < slots_.size(); ++i) {
      const Argument& argument = call_.table.arguments[i];
      Slot& slot = slots_[i];
      const bool on_host = slot.array && !slot.array->resident();
      if (!on_host && (slot.array || argument.role != Role::output_count)) continue;
      // An uploaded copy may be overwritten, which saves a buffer.
      if (argument.presence == Presence::in_place && argument.in_place) {
        slot.buffer = slots_[*argument.in_place].buffer;
      }
      if (slot.buffer) continue;
      const auto buffer =
          take_buffer(on_host ? part_of(*slot.array, argument, 0, chunk).size() : word);
      if (!buffer)
        return Error{buffer.error().code, cat(argument.name, ": ", buffer.error().message)};
      slot.buffer = *buffer;
    }
    return {};
  }

  /// `carry` takes the one-element output of a chunk that is not the last.
  Result<std::size_t> run_chunk(std::uint64_t first, std::uint64_t length, const View& carry) {
    const std::vector<Argument>& arguments = call_.table.arguments;
    table::member_at<Count>(call_.args, call_.table.count).capacity = length;
    View output_count;
    for (std::size_t i = 0; i < slots_.size(); ++i) {
      View* view = arguments[i].view(call_.args);
      const auto& [array, download, buffer] = slots_[i];
      if (arguments[i].role == Role::output && arguments[i].length == Length::one) {
        *view = carry;
        if (carry) continue;
      }
      if (array) {
        const Input part = part_of(*array, arguments[i], first, length);
        const bool replaced = arguments[i].role == Role::scalar && first != 0;
        if (!replaced) *view = part.resident() ? part.view() : View{buffer.buffer, 0, part.size()};
      } else if (buffer && is_output(arguments[i])) {
        *view = buffer;
      }
      if (arguments[i].role == Role::output_count) output_count = *view;
    }

    // Binding comes first, so that a refused call transfers nothing.
    const auto bound = call_.bind();
    if (!bound) return bound.error();
    Status ok;
    for (std::size_t i = 0; ok && i < slots_.size(); ++i) {
      const Argument& argument = arguments[i];
      const auto& [array, download, buffer] = slots_[i];
      const bool is_read = !is_output(argument) || keeps_elements(argument);
      if (array && buffer && is_read && (first == 0 || argument.length == Length::per_element)) {
        ok = device_.write(buffer, part_of(array->host(), argument, first, length));
      }
    }
    // Binding has just refused any destroyed buffer, so Device::check() would find none.
    if (ok && device_.observer_) ok = device_.observer_(*bound);
    if (ok) ok = device_.submit([&](WGPUCommandEncoder encoder) { bound->record(encoder); });
    std::uint32_t kept[1]{};
    if (ok && output_count) ok = read(device_, output_count, writable_bytes_of(kept));

    for (std::size_t i = 0; ok && i < slots_.size(); ++i) {
      const Argument& argument = arguments[i];
      WritableBytes out = slots_[i].download;
      if (out.empty() || (argument.length != Length::per_element && first + length < count_))
        continue;
      out = part_of(out, argument, first, length);
      if (argument.length == Length::bounded) {
        const auto* capacity = option<std::uint32_t>("capacity");
        const std::uint64_t written =
            std::uint64_t{capacity != nullptr ? std::min(kept[0], *capacity) : kept[0]} +
            argument.extra;
        out = out.first(std::min<std::uint64_t>(out.size(), written * argument.element.bytes));
      }
      has_downloaded_ = true;
      if (!out.empty()) ok = read(device_, slots_[i].buffer, out);
    }
    if (!ok) return ok.error();
    return output_count ? kept[0] : count_;
  }

  const Device& device_;
  const detail::Call& call_;
  std::vector<Slot> slots_;
  std::uint64_t count_ = 0;
  std::size_t buffers_taken_ = 0;
  bool has_downloaded_ = false; ///< A run that failed after this may have changed host memory.
};

Status read_unchecked(const Device& device, const View& from, WritableBytes out) {
  return RoundTrip::read(device, from, out);
}

std::uint64_t chunk_length(const Device& device, std::uint64_t element_size) {
  const WGPULimits& limits = device.limits();
  // A chunk of a resident array fits a binding only if it starts at a multiple of 256 bytes.
  const std::uint64_t fits =
      std::min(limits.maxStorageBufferBindingSize, limits.maxBufferSize) / element_size / 256 * 256;
  return std::clamp<std::uint64_t>(std::min(fits, device.chunk_size() / element_size), 1,
                                   max_count);
}

Result<std::size_t> detail::run(const Device& device, const Call& call, const Arrays& arrays) {
  RoundTrip trip{device, call};
  if (const Status valid = trip.check(arrays); !valid) return valid.error();
  return call.sort == nullptr ? trip.run() : trip.run_sort(*call.sort);
}

} // namespace upsweep::host
