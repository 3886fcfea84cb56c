// Top-k reads the keys once. The k best of a row lie in the k groups with the best maxima, so only
// those groups are sorted (the delegates of Gaihre and others, "Dr. Top-k", 2021). Groups of about
// sqrt(length / k) keys make both sorts short.

#include <algorithm>
#include <bit>

#include "primitives/implementation.hpp"
#include "sort/job.hpp"

namespace upsweep::core {
namespace {

// kernels/top_k_groups.wgsl loads so many keys a thread at once.
constexpr std::uint32_t min_group_size = 8;

// A power of two, which changes only as the length passes one.
std::uint32_t group_size(std::uint32_t length, std::uint32_t k) {
  return 1U << static_cast<std::uint32_t>(std::bit_width(length - 1) - std::bit_width(k - 1)) / 2;
}

class Selection {
public:
  Selection(Planner& planner, const KeyOrder& key, const Array& keys, const Extent& count,
            std::uint32_t row_length, std::uint32_t k)
      : planner_(planner), key_(key), keys_(keys), count_(count), rows_(count.tiles(row_length)),
        row_length_(row_length), k_(k), group_size_(group_size(row_length, k)) {}

  void plan(const Array& output_keys, const Array& output_indices) {
    const bool narrows =
        group_size_ >= min_group_size && count_.capacity > planner_.policy().top_k_by_one_sort;
    const std::uint32_t width = narrows ? k_ * group_size_ : row_length_;
    const Array chosen = narrows ? choose_groups() : Array{};
    const Array order =
        narrows ? argsort_scores(candidates(chosen), width) : argsort(key_, keys_, count_, width);
    take("results", k_,
         launch("kernels/top_k_take")
             .read("order", order)
             .read("chosen", chosen)
             .write("output", output_keys, 1)
             .write("output_indices", output_indices)
             .param("order_width", width));
  }

private:
  Launch launch(std::string kernel) const {
    Launch launch{std::move(kernel), planner_.threads()};
    key_.attach(launch);
    return launch.flag("FIRST_RANKED", false)
        .flag("CANDIDATES", false)
        .read("order", {})
        .read("chosen", {})
        .read("keys", keys_, 1)
        .read("elements", planner_.value_of(count_))
        .param("row_length", row_length_)
        .param("group_size", group_size_)
        .param("k", k_);
  }

  void take(std::string_view label, std::uint32_t width, Launch launch) {
    planner_.dispatch(label, std::move(launch.param("width", width)),
                      {rows_.times(width), planner_.threads()});
  }

  Array scores(std::uint32_t width) {
    return planner_.scratch(keys_.words() * 4, rows_.capacity * width);
  }

  Array argsort(const KeyOrder& key, const Array& keys, const Extent& count, std::uint32_t width) {
    const Array order = planner_.scratch(4, count.capacity);
    plan_segmented_sort(planner_, {key, count, {keys}, {{}, order}}, rows_of(count, width));
    return order;
  }

  // The sort is stable and padding comes last in a row, so padding loses every tie.
  Array argsort_scores(const Array& scores, std::uint32_t width) {
    return argsort(key_.of_ordered(), scores, rows_.times(width), width);
  }

  // For each row its k best groups, in rising order, so that ties still go to the lowest index.
  Array choose_groups() {
    const std::uint32_t groups = ceil_div(row_length_, group_size_);
    // A group's readers load whole 32-byte sectors, and several batches each if they can.
    const std::uint32_t readers = std::clamp(
        group_size_ / 32, std::min(group_size_ / min_group_size, 8U), planner_.threads());
    const Array bests = scores(groups);
    planner_.dispatch("best of groups",
                      launch("kernels/top_k_groups")
                          .write("output", bests, 1)
                          .param("readers", readers)
                          .param("groups_per_row", groups),
                      {rows_.times(groups), planner_.threads() / readers});
    const Array order = argsort_scores(bests, groups);
    const Extent count = rows_.times(k_);
    const Array chosen = planner_.scratch(4, count.capacity);
    take("best groups", k_,
         launch("kernels/top_k_take")
             .flag("FIRST_RANKED")
             .read("order", order)
             .write("output", chosen)
             .param("order_width", groups));
    const KeyOrder number{
        Type::u32, Order::ascending, {0, static_cast<std::uint32_t>(std::bit_width(groups - 1))}};
    if (k_ > 1)
      plan_segmented_sort(planner_, {number, count, {chosen, chosen}}, rows_of(count, k_));
    return chosen;
  }

  Array candidates(const Array& chosen) {
    const Array gathered = scores(k_ * group_size_);
    take("candidates", k_ * group_size_,
         launch("kernels/top_k_take")
             .flag("CANDIDATES")
             .read("chosen", chosen)
             .write("output", gathered, 1));
    return gathered;
  }

  Planner& planner_;
  KeyOrder key_;
  Array keys_;
  Extent count_;
  Extent rows_;
  std::uint32_t row_length_;
  std::uint32_t k_;
  std::uint32_t group_size_;
};

} // namespace

Result<Implementation> implement(const TopKDescriptor& d) {
  const KeyOrder key = whole_key(d.key, d.largest ? Order::descending : Order::ascending);
  return planned_by<TopKArgs>(
      [key](Planner& planner, const TopKArgs& args, const CheckedCall& call) {
        const std::uint32_t capacity = call.count().capacity;
        const std::uint32_t row_length =
            args.row_length != 0 ? std::min(args.row_length, capacity) : capacity;
        const std::uint32_t k = std::min(args.k, row_length);
        if (k == 0) return;
        const Planner::Scope scope{planner, "top-k"};
        Selection{planner, key, call[args.keys], call.count(), row_length, k}.plan(
            call[args.output_keys], call[args.output_indices]);
      });
}

} // namespace upsweep::core
