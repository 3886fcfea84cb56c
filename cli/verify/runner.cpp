#include "runner.hpp"

#include <algorithm>

#include <fmt/format.h>

namespace upsweep::verify {
namespace {

using Buffers = std::vector<host::DeviceBuffer>;

/// Calls `work(primitive, use)` for each call of the case, until one fails.
template <class Work> Status for_calls(const Context& context, const Case& test, const Work& work) {
  for (std::size_t index = 0; index < test.calls.size(); ++index) {
    const Status done = std::visit(
        [&](const auto& use) -> Status {
          const auto primitive = context.create(use.descriptor);
          return primitive ? work(*primitive, use) : primitive.error();
        },
        test.calls[index].use);
    if (done) continue;
    return Error{done.error().code,
                 fmt::format("call {} ({}): {}", index, test.calls[index].description,
                             done.error().message)};
  }
  return {};
}

/// Enough for every call of the case, and all ones.
Result<Buffers> dirty_scratch(const host::Device& device, const Case& test) {
  std::vector<std::uint64_t> sizes;
  const Status sized =
      for_calls(device.context(), test, [&](const auto& primitive, const auto& use) -> Status {
        const auto needs = primitive.scratch(use.args);
        if (!needs) return needs.error();
        sizes.resize(std::max(sizes.size(), needs->size()));
        for (std::size_t i = 0; i < needs->size(); ++i)
          sizes[i] = std::max(sizes[i], (*needs)[i].size);
        return {};
      });
  if (!sized) return sized.error();
  Buffers scratch;
  for (const std::uint64_t size : sizes) {
    auto buffer = device.upload(std::vector<std::uint8_t>(size, 0xff));
    if (!buffer) return buffer.error();
    scratch.push_back(*std::move(buffer));
  }
  return scratch;
}

Result<std::vector<BoundCall>> bind_calls(const host::Device& device, const Case& test,
                                          const Buffers& buffers) {
  const Result<Buffers> scratch = test.dirty_scratch ? dirty_scratch(device, test) : Buffers{};
  if (!scratch) return scratch.error();
  const std::vector<View> views(scratch->begin(), scratch->end());
  const Workspace workspace;
  std::vector<BoundCall> calls;
  const Status bound =
      for_calls(device.context(), test, [&](const auto& primitive, const auto& use) -> Status {
        auto call = test.dirty_scratch ? primitive.bind(placed(use, buffers), views)
                                       : primitive.bind(placed(use, buffers), workspace);
        if (!call) return call.error();
        calls.push_back(*std::move(call));
        return {};
      });
  if (!bound) return bound.error();
  return calls;
}

void record(WGPUCommandEncoder encoder, std::span<const BoundCall> calls) {
  WGPUComputePassEncoder pass = wgpuCommandEncoderBeginComputePass(encoder, nullptr);
  for (const BoundCall& call : calls) call.record(pass);
  wgpuComputePassEncoderEnd(pass);
  wgpuComputePassEncoderRelease(pass);
}

/// Hundreds of small buffers travel faster as one. Large ones may not fit one.
constexpr std::size_t most_bytes_in_one_transfer = 64U << 20U;

using Memory = Result<std::vector<std::byte>>;

Memory run_in_one_transfer(const host::Device& device, const Case& test, const Buffers& buffers,
                           std::span<const BoundCall> calls) {
  const auto memory = device.upload(test.before);
  if (!memory) return memory.error();
  const Status submitted = device.submit([&](WGPUCommandEncoder encoder) {
    for (std::size_t i = 0; i < buffers.size(); ++i) {
      const auto [begin, size] = test.buffers[i];
      wgpuCommandEncoderCopyBufferToBuffer(encoder, *memory, begin, buffers[i], 0, size);
    }
    record(encoder, calls);
    for (std::size_t i = 0; i < buffers.size(); ++i) {
      const auto [begin, size] = test.buffers[i];
      wgpuCommandEncoderCopyBufferToBuffer(encoder, buffers[i], 0, *memory, begin, size);
    }
  });
  if (!submitted) return submitted.error();
  return device.read<std::byte>(*memory, test.before.size());
}

Memory run_buffer_by_buffer(const host::Device& device, const Case& test, const Buffers& buffers,
                            std::span<const BoundCall> calls) {
  Status ok;
  for (std::size_t i = 0; ok && i < buffers.size(); ++i) {
    const auto [begin, size] = test.buffers[i];
    ok = device.write(buffers[i], std::span{test.before}.subspan(begin, size));
  }
  if (ok) ok = device.submit([&](WGPUCommandEncoder encoder) { record(encoder, calls); });
  std::vector<std::byte> memory(test.before.size());
  for (std::size_t i = 0; ok && i < buffers.size(); ++i) {
    const auto [begin, size] = test.buffers[i];
    ok = device.read(buffers[i], std::span{memory}.subspan(begin, size));
  }
  if (!ok) return ok.error();
  return memory;
}

} // namespace

Status run_case(const host::Device& device, const Case& test) {
  Buffers buffers;
  for (const Piece& piece : test.buffers) {
    auto buffer = device.buffer(piece.size);
    if (!buffer) return buffer.error();
    buffers.push_back(*std::move(buffer));
  }
  const auto calls = bind_calls(device, test, buffers);
  if (!calls) return calls.error();
  const auto result = test.before.size() <= most_bytes_in_one_transfer
                          ? run_in_one_transfer(device, test, buffers, *calls)
                          : run_buffer_by_buffer(device, test, buffers, *calls);
  if (!result) return result.error();
  std::string difference = first_difference(test, *result);
  return difference.empty() ? Status{} : Error{ErrorCode::device, std::move(difference)};
}

} // namespace upsweep::verify
