#pragma once

// What the planners of top-k's methods share. top_k.cpp chooses among them.

#include <cstdint>
#include <string_view>

#include "primitives/top_k.hpp"

namespace upsweep::core {

class TopKSteps {
public:
  TopKSteps(Planner& planner, const TopKJob& job)
      : planner_(planner), policy_(planner.policy()), job_(job), k_(job.k),
        rows_(job.count.tiles(job.row_length)) {}

  void plan_top_k();
  void plan_nth_element();

private:
  /// The 16-byte vectors of keys that a thread holds at once.
  static constexpr std::uint32_t batch_vectors = 4;

  /// What a step reads or writes, through top_k/parts/rows.wgsl.
  struct Rows {
    KeyOrder key;
    std::uint32_t width = 0;
    Array keys;
    Array columns;            ///< Where in the caller's row each key was.
    bool is_callers = false;  ///< Then the last row may be short. Rows in scratch are padded.
    bool is_computed = false; ///< Whether the job's snippet gives the keys.

    std::uint32_t words() const { return key.words(); }
    /// The keys in a vector, and in a thread's batch of vectors.
    std::uint32_t vector() const { return 4 / words(); }
    std::uint32_t batch() const { return batch_vectors * vector(); }
  };

  // top_k.cpp

  Rows input() const;
  Rows output() const;
  /// A kernel of shaders/top_k. A thread loads so many `vectors` at once, or else single keys.
  Launch launch(std::string_view kernel, std::uint32_t threads, const Rows& in, const Rows& out,
                std::uint32_t vectors = 0) const;
  Array scratch_keys(std::uint32_t count);
  Rows scratch_rows(const KeyOrder& key, std::uint32_t width);
  /// Sorts whole rows, and writes k results of each.
  void sort(const Rows& rows, const Rows& out);

  // top_k_delegates.cpp

  std::uint32_t pick_threads() const { return planner_.threads(policy_.top_k_pick_threads); }
  /// Whether that method suits the rows.
  bool picks(const Rows& rows) const;
  bool sieves(const Rows& rows) const;
  void pick(const Rows& rows, const Rows& out);
  void sieve(const Rows& rows, const Rows& out);

  // top_k_radix.cpp

  bool is_long(const Rows& rows) const { return rows.width >= policy_.top_k_long_row; }
  std::uint32_t radix_threads(const Rows& rows) const;
  std::uint32_t bins(const Rows& rows) const;
  Launch radix_launch(std::string_view kernel, const Rows& rows, const Rows& out) const;
  /// Leaves the k best keys, and maybe others up to the width of `out`, in the order they had. If
  /// `out` is the caller's, it gets only the n-th.
  void select(const Rows& rows, const Rows& out);

  Planner& planner_;
  const Policy& policy_;
  const TopKJob& job_;
  std::uint32_t k_;
  Extent rows_;
};

} // namespace upsweep::core
