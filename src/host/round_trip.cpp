// One call of any primitive on host arrays, as its table describes it: upload, run and download.

#include <algorithm>
#include <array>
#include <bit>
#include <limits>
#include <utility>

#include "core/arithmetic.hpp"
#include "core/text.hpp"
#include "host/gpu.hpp"

namespace upsweep::host {
namespace {

using core::cat;
using table::Argument;
using table::Length;
using table::Role;

/// Of a host array. Larger chunks would only hold more GPU memory, since the transfers take nearly
/// all the time.
constexpr std::uint64_t largest_chunk = 128U << 20U;

/// The elements of a call that go to the device together.
struct Chunk {
  std::uint64_t first = 0;
  std::uint64_t length = 0;

  /// The bytes of an argument's array that belong to it.
  template <class Span> Span part_of(const Span& array, const Argument& argument) const {
    if (argument.length != Length::per_element) return array;
    return array.subspan(first * argument.element.bytes,
                         (length + argument.extra) * argument.element.bytes);
  }
};

} // namespace

/// The GPU buffers are kept from call to call, so only one may run on a device at a time.
///
/// A primitive whose Args have a `first_index` is streamed in chunks. Its `initial` then gets the
/// one-element output of the chunk before, and `accumulate` is set from the second chunk on.
class RoundTrip {
public:
  RoundTrip(const Device& device, const detail::Call& call, std::vector<Slot> slots)
      : device_(device), call_(call), arguments_(call.table.arguments), slots_(std::move(slots)),
        count_(table::member_at<Count>(call.args, call.table.count).capacity) {}

  /// Returns the output count if there is one, or else the count.
  Result<std::size_t> run() {
    auto* const first_index = option<std::uint32_t>("first_index");
    if (first_index != nullptr && call_.uses_indices &&
        count_ + *first_index > std::numeric_limits<std::uint32_t>::max()) {
      return Error{ErrorCode::limit_exceeded,
                   cat("indices and counts are u32, too narrow for ", count_, " elements")};
    }
    const std::uint64_t length = first_index != nullptr ? longest_chunk() : count_;
    if (const Status taken = take_buffers(length); !taken) return taken.error();
    if (length == count_) return run_chunk({0, count_}, {});
    return stream(length, *first_index);
  }

  /// A sort of host arrays that the device has no room for is split into runs.
  Result<std::size_t> run_sort(const SortDescriptor& descriptor) {
    // If the device lacks room for this many keys, splitting them further will not help.
    constexpr std::size_t short_run = 1U << 16U;
    if (std::ranges::any_of(slots_, &Slot::is_resident)) return run();
    // Narrow keys are widened to a word on the device.
    const std::uint64_t longest_run =
        chunk_length(device_, std::max({4U, size_of(descriptor.key), descriptor.value.bytes}));
    if (count_ <= longest_run) {
      auto done = run();
      const bool lacks_room = !done && (done.error().code == ErrorCode::out_of_memory ||
                                        done.error().code == ErrorCode::limit_exceeded);
      if (!lacks_room || count_ <= short_run || has_downloaded_) return done;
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
  /// The Args' member of that name, or null if this primitive has none.
  template <class T> T* option(std::string_view name) const {
    const auto field = std::ranges::find(call_.table.args, name, &table::Field::name);
    return field == call_.table.args.end() ? nullptr
                                           : &table::member_at<T>(call_.args, field->offset);
  }

  std::uint64_t longest_chunk() const {
    std::uint64_t longest = count_;
    for (std::size_t i = 0; i < slots_.size(); ++i) {
      const std::uint64_t size = arguments_[i].element.bytes;
      if (arguments_[i].length != Length::per_element || size == 0) continue;
      std::uint64_t most = chunk_length(device_, size);
      if (slots_[i].is_on_host()) most = std::min(most, largest_chunk / size / 256 * 256);
      if (arguments_[i].extra != 0 && most > 256) most -= 256; // The extra element must fit too.
      longest = std::min(longest, most);
    }
    return longest;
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

  /// Gives a buffer to each host array, and to an output count that nobody asked for.
  Status take_buffers(std::uint64_t length) {
    for (std::size_t i = 0; i < slots_.size(); ++i) {
      const Argument& argument = arguments_[i];
      Slot& slot = slots_[i];
      if (!slot.is_on_host() && (slot.array || argument.role != Role::output_count)) continue;
      // An uploaded copy may be overwritten, which saves a buffer.
      if (argument.presence == table::Presence::in_place && argument.in_place)
        slot.buffer = slots_[*argument.in_place].buffer;
      if (slot.buffer) continue;
      const auto buffer =
          take_buffer(slot.array ? Chunk{0, length}.part_of(*slot.array, argument).size() : word);
      if (!buffer)
        return Error{buffer.error().code, cat(argument.name, ": ", buffer.error().message)};
      slot.buffer = *buffer;
    }
    return {};
  }

  Result<std::size_t> stream(std::uint64_t length, std::uint32_t& first_index) {
    auto* const initial = option<Scalar>("initial");
    // A chunk reads one of these and writes the other.
    std::array<View, 2> carries;
    if (const auto index = call_.table.find("initial")) {
      for (View& carry : carries) {
        const auto buffer = take_buffer(arguments_[*index].element.bytes);
        if (!buffer) return buffer.error();
        carry = *buffer;
      }
    }
    std::uint64_t first = 0;
    for (; first + length < count_; first += length) {
      if (auto done = run_chunk({first, length}, carries[0]); !done) return done;
      first_index += static_cast<std::uint32_t>(length);
      if (initial != nullptr) *initial = carries[0];
      if (auto* const accumulate = option<bool>("accumulate")) *accumulate = true;
      std::swap(carries[0], carries[1]);
    }
    return run_chunk({first, count_ - first}, {});
  }

  /// `carry` takes the one-element output of a chunk that is not the last.
  Result<std::size_t> run_chunk(const Chunk& chunk, const View& carry) {
    set_args(chunk, carry);
    // Binding comes first, so that a refused call transfers nothing.
    const auto bound = call_.bind();
    if (!bound) return bound.error();
    Status ok = upload(chunk);
    // Binding has just refused any destroyed buffer, so Device::check() would find none.
    if (ok && device_.observer_) ok = device_.observer_(*bound);
    if (ok) ok = device_.submit([&](WGPUCommandEncoder encoder) { bound->record(encoder); });
    const View* output_count = option<View>("output_count");
    std::uint32_t kept[1]{};
    if (ok && output_count != nullptr) ok = read(device_, *output_count, writable_bytes_of(kept));
    if (ok) ok = download(chunk, kept[0]);
    if (!ok) return ok.error();
    return output_count != nullptr ? kept[0] : count_;
  }

  void set_args(const Chunk& chunk, const View& carry) const {
    table::member_at<Count>(call_.args, call_.table.count).capacity = chunk.length;
    for (std::size_t i = 0; i < slots_.size(); ++i) {
      const Argument& argument = arguments_[i];
      const Slot& slot = slots_[i];
      View* view = argument.view(call_.args);
      if (argument.role == Role::output && argument.length == Length::one) {
        *view = carry;
        if (carry) continue;
      }
      if (argument.role == Role::scalar && chunk.first != 0) continue; // It is the last carry.
      if (slot.array) {
        const Input part = chunk.part_of(*slot.array, argument);
        *view = part.resident() ? part.view() : View{slot.buffer.buffer, 0, part.size()};
      } else if (slot.buffer && argument.is_written()) {
        *view = slot.buffer;
      }
    }
  }

  /// Whether an output's old elements matter: the call adds to them, or leaves some in between.
  bool keeps_elements(const Argument& output) const {
    const bool* accumulate = option<bool>("accumulate");
    const View* gpu_k = option<View>("gpu_k");
    return output.length == Length::whole || (accumulate != nullptr && *accumulate) ||
           (gpu_k != nullptr && *gpu_k);
  }

  /// Arrays that are not cut into chunks go up with the first.
  Status upload(const Chunk& chunk) const {
    Status ok;
    for (std::size_t i = 0; ok && i < slots_.size(); ++i) {
      const Argument& argument = arguments_[i];
      const Slot& slot = slots_[i];
      const bool is_read = !argument.is_written() || keeps_elements(argument);
      const bool is_due = chunk.first == 0 || argument.length == Length::per_element;
      if (slot.array && slot.buffer && is_read && is_due)
        ok = device_.write(slot.buffer, chunk.part_of(slot.array->host(), argument));
    }
    return ok;
  }

  /// Arrays that are not cut into chunks come down with the last. `kept` is the output count.
  Status download(const Chunk& chunk, std::uint32_t kept) {
    if (const auto* capacity = option<std::uint32_t>("capacity")) kept = std::min(kept, *capacity);
    Status ok;
    for (std::size_t i = 0; ok && i < slots_.size(); ++i) {
      const Argument& argument = arguments_[i];
      const bool is_due =
          chunk.first + chunk.length == count_ || argument.length == Length::per_element;
      if (slots_[i].download.empty() || !is_due) continue;
      WritableBytes out = chunk.part_of(slots_[i].download, argument);
      if (argument.length == Length::bounded) {
        const std::uint64_t written = std::uint64_t{kept} + argument.extra;
        out = out.first(std::min<std::uint64_t>(out.size(), written * argument.element.bytes));
      }
      has_downloaded_ = true;
      if (!out.empty()) ok = read(device_, slots_[i].buffer, out);
    }
    return ok;
  }

  const Device& device_;
  const detail::Call& call_;
  const std::vector<Argument>& arguments_;
  std::vector<Slot> slots_;
  std::uint64_t count_;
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
  auto slots = fill_slots(call, arrays);
  if (!slots) return slots.error();
  RoundTrip trip{device, call, std::move(*slots)};
  return call.sort == nullptr ? trip.run() : trip.run_sort(*call.sort);
}

} // namespace upsweep::host
