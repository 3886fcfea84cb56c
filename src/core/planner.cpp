#include "core/planner.hpp"

#include <algorithm>
#include <array>
#include <numeric>
#include <utility>

namespace upsweep::core {
namespace {

// As kernels/grids.wgsl reads and writes them.
constexpr std::uint32_t max_grids = 32;
using GridEntry = std::array<std::uint32_t, 9>;
constexpr std::uint64_t work_bytes = 16;
constexpr std::uint64_t indirect_bytes = 12;

constexpr BufferId parameter_buffer{BufferId::Kind::parameters};

} // namespace

Planner::Planner(const Target& target, BufferQuery query)
    : target_(target), query_(std::move(query)) {}

Planner::Planner(const Target& target, BufferQuery query, Limits limits)
    : target_(target), query_(std::move(query)), limits_(limits) {}

void Planner::refuse(Error error) {
  if (ok()) error_ = std::move(error);
}

Planner::Scope::Scope(Planner& planner, std::string_view label)
    : planner_(planner), label_length_(planner.label_.size()),
      scratch_in_use_(planner.scratch_in_use_) {
  planner.label_ += cat(label, "/");
}

Planner::Scope::~Scope() {
  planner_.label_.resize(label_length_);
  planner_.scratch_in_use_ = scratch_in_use_;
}

Array Planner::scratch(std::uint32_t bytes, std::uint32_t length, std::uint64_t also) {
  const std::uint32_t index = scratch_in_use_++;
  if (index == plan_.scratch.size()) plan_.scratch.push_back({0, usage::storage});
  const std::uint64_t size = round_up(std::uint64_t{bytes} * std::max(length, 1U), 16);
  plan_.scratch[index].size = std::max(plan_.scratch[index].size, size);
  plan_.scratch[index].usage |= also;
  return {"scratch", {BufferId::Kind::scratch, nullptr, index}, size, 0, bytes, bytes, length};
}

std::uint64_t Planner::add_parameters(std::span<const std::uint32_t> words) {
  const std::size_t first = plan_.parameters.size();
  plan_.parameters.insert(plan_.parameters.end(), words.begin(), words.end());
  plan_.parameters.resize(round_up(plan_.parameters.size(), binding_alignment / 4));
  return std::uint64_t{first} * 4;
}

Array Planner::constant(std::span<const std::uint32_t> words, std::uint32_t bytes) {
  const std::uint64_t offset = add_parameters(words);
  const auto length = static_cast<std::uint32_t>(words.size_bytes() / bytes);
  return {"constant", parameter_buffer, offset + words.size_bytes(), offset, bytes, bytes, length};
}

Array Planner::persistent() const {
  return {"persistent",        {BufferId::Kind::persistent}, persistent_bytes, 0, 4, 4,
          persistent_bytes / 4};
}

Extent Planner::gpu_extent(const Array& word, std::uint32_t capacity) {
  if (!ok() || capacity == 0) return {};
  const std::vector<std::uint32_t> empty_table(max_grids * GridEntry{}.size());
  const GpuGrids grids{constant(empty_table, sizeof(GridEntry)),
                       scratch(binding_alignment, max_grids, usage::uniform | usage::indirect)};
  Launch launch{"kernels/grids", least_threads};
  launch.read("count", word)
      .read("table", grids.table)
      .write("slots", grids.slots)
      .write("zeroed", {})
      .param("capacity", capacity)
      .param("max_groups", target_.device().max_groups);
  dispatch("count", launch, {{max_grids}, max_grids});
  just_counted_ = std::move(launch);
  gpu_grids_.push_back(grids);
  return {capacity, static_cast<std::uint32_t>(gpu_grids_.size() - 1)};
}

bool Planner::clear_with_count(const Array& scratch) {
  const std::uint64_t words = std::uint64_t{scratch.length} * scratch.words();
  if (!just_counted_ || !ok() || only_sizes() || words > policy().words_cleared_with_count)
    return false;
  Launch launch = std::move(*just_counted_);
  launch.write("zeroed", scratch).param("zeroed_words", static_cast<std::uint32_t>(words));
  plan_.dispatches.pop_back();
  const std::uint32_t groups = ceil_div(static_cast<std::uint32_t>(words), least_threads * 4);
  dispatch("count and clear", std::move(launch), {{max_grids}, max_grids, groups});
  return true;
}

Range Planner::grid_slot(const Grid& grid, std::uint32_t gpu) {
  GpuGrids& grids = gpu_grids_[gpu];
  const auto& [a, b, c] = grid.extent.steps;
  const GridEntry entry{grid.tile, grid.min_groups, grid.max_groups, a.divisor,   a.multiplier,
                        b.divisor, b.multiplier,    c.divisor,       c.multiplier};
  const auto place = [&](std::uint32_t slot) {
    return plan_.parameters.data() + grids.table.slice(slot, 1).offset / 4;
  };
  std::uint32_t slot = 0;
  while (slot < grids.used && !std::equal(entry.begin(), entry.end(), place(slot))) ++slot;
  if (slot == max_grids) {
    refuse(Error{ErrorCode::limit_exceeded, "count: too many different dispatches follow it"});
    return {};
  }
  std::ranges::copy(entry, place(slot));
  grids.used = std::max(grids.used, slot + 1);
  return {grids.slots.buffer, grids.slots.slice(slot, 1).offset, work_bytes};
}

Array Planner::value_of(const Extent& extent) {
  if (!extent.gpu) return constant({&extent.capacity, 1}, 4);
  const Range slot = grid_slot({extent}, *extent.gpu);
  return {"count", slot.buffer, slot.offset + slot.size, slot.offset, 4, 4, 1};
}

void Planner::require_storage_buffers(const Launch& launch, std::uint32_t more) {
  if (const Status fits = check_storage_buffers(launch.ports, more, target_.device()); !fits)
    refuse(fits.error());
}

void Planner::dispatch(std::string_view label, Launch launch, const Grid& grid) {
  if (only_sizes()) tiles_.push_back(grid.tile);
  if (!ok() || grid.groups() == 0) return;
  just_counted_.reset();

  const Scope scope{*this, label};
  for (Port& port : launch.ports) {
    // A binding cannot be empty, though the kernel never touches this one.
    if (port.array.length == 0) port.array = scratch(port.array.bytes, 1);
  }
  const auto own = PortLayout::create(launch.ports, target_.device());
  if (!own) return refuse(own.error());
  if (only_sizes()) return;
  if (!surveys() && target_.has_kernel(kernel_key(launch, *own)))
    return add_dispatch(launch, *own, grid);

  // Warming compiles a kernel in the general layout too. After that, a call whose own layout is new
  // takes that kernel instead of compiling one.
  const auto general = PortLayout::create(launch.ports, target_.device(), true);
  const bool takes_general =
      general && (surveys() || target_.has_kernel(kernel_key(launch, *general)));
  if (takes_general) add_dispatch(launch, *general, grid);
  if (!takes_general || surveys()) add_dispatch(launch, *own, grid);
}

void Planner::add_dispatch(const Launch& launch, const PortLayout& layout, const Grid& grid) {
  const auto kernel = target_.kernel(kernel_key(launch, layout),
                                     [&] { return compose_kernel(target_, launch, layout); });
  if (!kernel) return refuse(kernel.error());

  const std::uint32_t groups = grid.groups();
  const std::uint32_t height = ceil_div(groups, target_.device().max_groups);
  const std::uint32_t width = ceil_div(groups, height);
  // The parameters start with the host's `work`, so both kinds of count use the same kernel.
  std::vector<std::uint32_t> words{grid.extent.capacity, groups, width};
  for (const auto& [field, value] : launch.parameters) words.push_back(value);
  for (std::size_t port = 0; port < launch.ports.size(); ++port) words.push_back(layout.base(port));
  const Range params{parameter_buffer, add_parameters(words),
                     round_up(std::uint64_t{words.size()} * 4, 16)};
  const Range work = grid.extent.gpu ? grid_slot(grid, *grid.extent.gpu) : params;

  Dispatch dispatch{label_.substr(0, label_.size() - 1), *kernel, layout.ranges()};
  dispatch.bindings.insert(dispatch.bindings.begin(), {params, work});
  dispatch.groups_x = width;
  dispatch.groups_y = height;
  if (dispatch.groups_y > target_.device().max_groups) {
    return refuse(Error{ErrorCode::limit_exceeded,
                        cat("count: ", groups, " workgroups do not fit two dispatch dimensions")});
  }
  if (grid.extent.gpu && (groups > policy().direct_groups || height > 1)) {
    dispatch.indirect = Range{work.buffer, work.offset + work_bytes, indirect_bytes};
  }
  plan_.dispatches.push_back(std::move(dispatch));
}

void Planner::describe(Method method) {
  if (plan_.method.algorithm == Algorithm::automatic) plan_.method = method;
}

Result<Plan> Planner::finish() {
  if (error_) return *error_;
  std::vector<ScratchNeed> sorted(plan_.scratch.size());
  std::vector<std::uint32_t> place(sorted.size());
  for (std::size_t index = 0; index < sorted.size(); ++index) {
    const ScratchNeed need = plan_.scratch[index];
    for (std::size_t other = 0; other < sorted.size(); ++other) {
      const std::uint64_t size = plan_.scratch[other].size;
      if (size > need.size || (size == need.size && other < index)) ++place[index];
    }
    sorted[place[index]] = need;
  }
  plan_.scratch = std::move(sorted);
  const auto renumber = [&](BufferId& buffer) {
    if (buffer.kind == BufferId::Kind::scratch) buffer.scratch = place[buffer.scratch];
  };
  for (Dispatch& dispatch : plan_.dispatches) {
    for (Range& range : dispatch.bindings) renumber(range.buffer);
    if (dispatch.indirect) renumber(dispatch.indirect->buffer);
  }
  return std::move(plan_);
}

} // namespace upsweep::core
