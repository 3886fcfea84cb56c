// Top-k has three methods. The first two find the best key of each of some groups, which Gaihre and
// others call its delegate ("Dr. Top-k", 2021). The k-th best delegate is a limit that few more
// than k keys meet.
//
// - A small k is picked from tiles in registers, again and again until one tile is left.
// - A long row is sieved, in one read.
// - A large k takes a radix selection, and a sort of what that leaves.
//
// The n-th element is a radix selection that takes only the last key. Both sort short rows instead.

#include "primitives/top_k.hpp"

#include <algorithm>

#include "primitives/top_k_steps.hpp"
#include "sort/network.hpp"

namespace upsweep::core {

void TopKSteps::plan_top_k() {
  Rows rows = input();
  const Rows results = output();
  if (sieves(rows)) return sieve(rows, results);
  if (picks(rows)) return pick(rows, results);
  // With room for a few keys more than k, a long row's selection ends a pass or two sooner.
  const std::uint32_t spare = k_ / policy_.top_k_spare_share + policy_.top_k_spare_keys;
  const std::uint32_t room = is_long(rows) ? k_ + spare : k_;
  if (rows.width > policy_.top_k_sorted_row && room <= rows.width / 2) {
    const Rows selected = scratch_rows(rows.key, room);
    select(rows, selected);
    rows = selected;
  }
  sort(rows, results);
}

void TopKSteps::plan_nth_element() {
  if (job_.row_length <= policy_.top_k_sorted_row) return sort(input(), output());
  select(input(), output());
}

TopKSteps::Rows TopKSteps::input() const {
  return {job_.key, job_.row_length, job_.keys, {}, true, job_.computed.has_value()};
}

TopKSteps::Rows TopKSteps::output() const {
  return {job_.key, k_, job_.output_keys, job_.output_indices, true};
}

Launch TopKSteps::launch(std::string_view kernel, std::uint32_t threads, const Rows& in,
                         const Rows& out, std::uint32_t vectors) const {
  const std::uint32_t vector = vectors != 0 ? in.vector() : 1;
  Launch launch{cat("top_k/", kernel), threads};
  in.key.attach_for_sorting(launch);
  if (in.is_computed) {
    job_.computed->attach(launch, vector);
  } else {
    launch.read("keys", in.keys, vector);
  }
  return launch.flag("WIDE_KEYS", in.words() == 2)
      .constant("VECTOR", vector)
      .constant("ROWS", vectors)
      .constant("BATCH", vectors * vector)
      .uniform("elements", planner_.value_of(job_.count), "u32")
      .read("columns", in.columns)
      .read("gpu_k", out.is_callers ? job_.gpu_k : Array{})
      .read("gpu_n", job_.gpu_n)
      .write("list", {})
      .write("output", out.keys, 1)
      .write("output_columns", out.columns)
      .param("row_length", job_.row_length)
      .param("width", in.width)
      .param("is_padded", in.is_callers ? 0 : 1)
      .param("is_last", out.is_callers ? 1 : 0)
      .param("n", job_.n)
      .param("k", k_);
}

// Narrow keys take a word each.
Array TopKSteps::scratch_keys(std::uint32_t count) {
  return planner_.scratch(std::max(size_of(job_.key.type), 4U), count);
}

TopKSteps::Rows TopKSteps::scratch_rows(const KeyOrder& key, std::uint32_t width) {
  const std::uint32_t count = rows_.capacity * width;
  return {key, width, scratch_keys(count), planner_.scratch(4, count)};
}

// The sort is stable, so padding still loses every tie.
void TopKSteps::sort(const Rows& rows, const Rows& out) {
  const Network network = choose_network(planner_, rows.key, rows.width);
  if (rows.width <= std::min(network.size(), policy_.short_row_bytes / network.token_bytes)) {
    const std::uint32_t levels = bits_for(rows.width);
    Launch first = launch("network", network.threads, rows, out);
    network.attach(first).constant("KEYS_IN_WORDS", rows.words()).param("levels", levels);
    return planner_.dispatch("network", std::move(first), {rows_, network.size() >> levels});
  }
  const Extent count = rows.is_callers ? job_.count : rows_.times(rows.width);
  Rows sorted = rows;
  sorted.is_computed = false;
  if (rows.is_callers) {
    sorted.keys = scratch_keys(count.capacity);
    sorted.columns = planner_.scratch(4, count.capacity);
  }
  if (rows.is_computed) job_.computed->plan_write(planner_, sorted.keys, count);
  const SortStream keys{rows.is_computed ? sorted.keys : rows.keys, sorted.keys};
  plan_segmented_sort(planner_, {rows.key, count, keys, {rows.columns, sorted.columns}},
                      rows_of(count, rows.width));
  planner_.dispatch("results", launch("results", planner_.threads(), sorted, out),
                    {rows_.times(k_), planner_.threads()});
}

void plan_top_k(Planner& planner, const TopKJob& job) {
  const Planner::Scope scope{planner, "top-k"};
  TopKSteps{planner, job}.plan_top_k();
}

void plan_nth_element(Planner& planner, const TopKJob& job) {
  const Planner::Scope scope{planner, "n-th"};
  TopKSteps{planner, job}.plan_nth_element();
}

} // namespace upsweep::core
