#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

#include "upsweep/context.hpp"
#include "upsweep/host/typed.hpp"

namespace upsweep::host {

struct AdapterInfo {
  AdapterFacts facts;
  std::string backend; ///< "Vulkan", "Metal", "D3D12".
  std::string kind;    ///< "discrete", "integrated", "software" or "unknown".
  std::string driver;
  bool subgroups = false;
  bool timestamps = false;
  std::uint64_t max_binding_size = 0; ///< Bytes.
};

/// The machine's adapters, best first: discrete, integrated, then software. OpenGL is left out.
std::vector<AdapterInfo> adapters();

enum class Limits : std::uint8_t {
  largest,       ///< All that the adapter has.
  defaults,      ///< What WebGPU promises everywhere.
  compatibility, ///< The defaults, with 128 invocations a workgroup.
};

struct DeviceOptions {
  std::string adapter; ///< Part of the adapter's name, in either case. By default the best one.
  bool subgroups = true;
  Limits limits = Limits::largest;
  ContextOptions context; ///< Its `adapter` is filled in, unless it is set.
};

class Gpu;

/// A WebGPU device that Upsweep opened, with a Context on it. Unlike a Context, it submits work
/// and waits. Copies share everything: use them from one thread at a time.
class Device : public TypedCalls<Device> {
public:
  /// Asks for subgroups and timestamps where the adapter has them.
  static Result<Device> open(const DeviceOptions& options = {});
  /// The same WebGPU device under another Context, so buffers are valid on both.
  Result<Device> with_context(ContextOptions options) const;

  const Context& context() const { return context_; }
  WGPUInstance instance() const;
  WGPUAdapter adapter() const;
  WGPUDevice handle() const;
  WGPUQueue queue() const;
  const WGPULimits& limits() const;
  const AdapterInfo& info() const;
  const AdapterFacts& facts() const { return info().facts; }
  bool has_timestamps() const { return info().timestamps; }
  /// Nanoseconds a timestamp tick.
  double timestamp_period() const;

  /// The loss of the device, or else the first error that no scope caught since the last call.
  /// Submitting and waiting report the same.
  Status status() const;

  /// Runs any primitive on arrays in host memory or in DeviceBuffers, whose sizes give the count.
  /// `args` has the call's other fields. Returns the output count of a primitive that has one, even
  /// if an output was too short for it, and otherwise the count.
  template <class Descriptor>
  Result<std::size_t> run(const Descriptor& descriptor, const Arrays& arrays,
                          typename Descriptor::Args args = {}) const {
    const auto primitive = context_.create(descriptor);
    if (!primitive) return primitive.error();
    return run(*primitive, descriptor, arrays, std::move(args));
  }
  /// The same, with a primitive that context() has already made of the descriptor.
  template <class Descriptor, class Args>
  Result<std::size_t> run(const Primitive<Args>& primitive, const Descriptor& descriptor,
                          const Arrays& arrays, Args args) const {
    detail::Call call{table::table_of(descriptor), &args, [&] { return primitive.bind(args); }};
    if constexpr (std::is_same_v<Descriptor, SortDescriptor>) {
      // The host cannot cut runs by keys that only the device computes.
      if (descriptor.transform.body.empty()) call.sort = &descriptor;
    }
    if constexpr (requires { descriptor.monoid; }) {
      call.uses_indices = !descriptor.transform.body.empty() || descriptor.op >= Op::argmin;
    }
    return detail::run(*this, call, arrays);
  }

  static constexpr WGPUBufferUsage default_usage =
      WGPUBufferUsage_Storage | WGPUBufferUsage_Uniform | WGPUBufferUsage_Indirect |
      WGPUBufferUsage_CopySrc | WGPUBufferUsage_CopyDst;

  /// A buffer of zeros. This and write() wait for older work if many megabytes are queued.
  Result<DeviceBuffer> buffer(std::uint64_t bytes, WGPUBufferUsage usage = default_usage) const;

  /// A new buffer that holds `data`.
  template <Array R> Result<DeviceBuffer> upload(const R& data) const {
    auto created = buffer(std::span{data}.size_bytes());
    if (!created) return created;
    if (const Status written = write(*created, data); !written) return written.error();
    return created;
  }

  /// Copies `data` to a packed view at a multiple of 4 bytes, after all work submitted so far.
  /// The rest of the last word becomes zero. `data` may be reused at once.
  template <Array R> Status write(const View& to, const R& data) const {
    return write_bytes(to, bytes_of(data));
  }

  /// Waits for all work submitted so far, and fills `out` from a packed view at any offset.
  template <class T, std::size_t N> Status read(const View& from, std::span<T, N> out) const {
    return read_bytes(from, std::as_writable_bytes(out));
  }
  template <class T> Result<std::vector<T>> read(const View& from, std::size_t count) const {
    if (const Status fits = check_view(from, count, sizeof(T)); !fits) return fits.error();
    std::vector<T> out(count);
    if (const Status done = read(from, std::span{out}); !done) return done.error();
    return out;
  }

  /// Submits what `record(encoder)` records, without waiting for it. `record` returns nothing or
  /// a Status. If it fails, or WebGPU refuses a command, nothing is submitted.
  template <std::invocable<WGPUCommandEncoder> Record> Status submit(Record&& record) const {
    return submit_commands([&](WGPUCommandEncoder encoder) -> Status {
      if constexpr (std::is_void_v<decltype(record(encoder))>) {
        record(encoder);
        return {};
      } else {
        return record(encoder);
      }
    });
  }
  Status submit(const BoundCall& call) const;
  /// Refuses a call with a destroyed buffer, on a runtime that would abort when it is submitted.
  /// `submit(call)` checks this, and `submit(record)` cannot.
  Status check(const BoundCall& call) const;
  /// `observer` sees each BoundCall that this copy is about to submit, those of host-array calls
  /// too, and may benchmark it on another copy. Its error stops the call.
  void observe(std::function<Status(const BoundCall&)> observer) {
    observer_ = std::move(observer);
  }

  /// Waits for all work submitted so far.
  Status wait() const;
  /// Every copy asks `stop` again and again while it waits for the GPU. If that returns true, the
  /// call fails at once. The GPU finishes what it was given, and the device stays usable, even by
  /// `stop` itself.
  void set_interrupt(std::function<bool()> stop) const;

  /// Host-array calls send at most this many bytes of an array to the device at once, and never
  /// more than one binding holds. The setting belongs to this copy.
  std::uint64_t chunk_size() const { return chunk_size_; }
  void set_chunk_size(std::uint64_t bytes) { chunk_size_ = bytes; }
  /// Waits, and frees the memory that is kept between calls, the Context's workspace included.
  void trim() const;

private:
  friend class RoundTrip;
  Device(std::shared_ptr<Gpu> gpu, const ContextOptions& options);
  static Result<Device> create(std::shared_ptr<Gpu> gpu, ContextOptions options);
  static Status check_view(const View& view, std::uint64_t count, std::size_t element_size);
  Status write_bytes(const View& to, Bytes data) const;
  Status read_bytes(const View& from, WritableBytes out) const;
  Status submit_commands(const std::function<Status(WGPUCommandEncoder)>& record) const;

  std::shared_ptr<Gpu> gpu_;
  Context context_;
  std::uint64_t chunk_size_ = whole;
  std::function<Status(const BoundCall&)> observer_;
};

} // namespace upsweep::host
