// The arrays, the call, the check and the CPU's version of each kind of Work.

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>
#include <random>

#include "builder.hpp"
#include "core/text.hpp"
#include "verify/keys.hpp"

namespace upsweep::bench {
namespace {

/// Sorts 32-bit keys with their indices beside them, and keeps the indices.
auto cpu_argsort(std::uint32_t bits) {
  return [bits](In in, In out) {
    std::vector<std::uint64_t> pairs(in.count());
    for (std::size_t i = 0; i < in.count(); ++i) pairs[i] = (ordered_key(in, i, bits) << 32U) | i;
    std::ranges::sort(pairs);
    std::ranges::transform(pairs, out.words().begin(),
                           [](std::uint64_t pair) { return static_cast<std::uint32_t>(pair); });
  };
}

void copy(Builder& b) {
  const Type type = b.in.type();
  b.call(CopyDescriptor{type},
         {.input = b.input(b.in), .output = b.output(type), .count = b.count()});
  b.check([](In in, Results out) { return check_copy(in, out[0]); });
  b.on_cpu(cpu_copy);
}

void scan(Builder& b) {
  const Type type = b.in.type();
  const auto forced = b.entry.parameters.hierarchical ? Algorithm::hierarchical : Algorithm{};
  b.call(ScanDescriptor{.type = type, .algorithm = forced},
         {.input = b.input(b.in), .output = b.output(widened(type)), .count = b.count()});
  b.check([](In in, Results out) { return check_scan(in, out[0]); });
  if (widened(type) != type) return;
  b.on_cpu([](In in, In out) {
    const auto run = [&]<class T>(std::span<T> x) {
      std::inclusive_scan(x.begin(), x.end(), out.as<T>().begin());
    };
    in.type() == i64 ? run(in.as<std::uint64_t>()) : in.visit(run); // Signed sums may not wrap.
  });
}

void reduce(Builder& b) {
  const Type type = b.in.type();
  b.call(ReduceDescriptor{.type = type},
         {.input = b.input(b.in), .output = b.output(widened(type), 1), .count = b.count()});
  b.check([](In in, Results out) { return check_sum(in, out[0]); });
  if (widened(type) != type) return;
  b.on_cpu([](In in, In out) {
    in.visit([&]<class T>(std::span<T> x) {
      out.as<T>()[0] = std::accumulate(x.begin(), x.end(), T{});
    });
  });
}

void argmax(Builder& b) {
  b.call(ReduceDescriptor{.type = f32, .op = Op::argmax},
         {.input = b.input(b.in), .output = b.output(u32, 2), .count = b.count()});
  b.check([offsets = b.entry.offsets(b.n)](In in, Results out) {
    const Column index{u32, 1}; // The result is a key and then its index.
    index.words()[0] = out[0].words()[1];
    return check_top(in, offsets, 1, out[0], index, Ties::lowest_index);
  });
}

void maximum(Builder& b) {
  b.call(ReduceDescriptor{.type = b.in.type(), .op = Op::max},
         {.input = b.input(b.in), .output = b.output(b.in.type(), 1), .count = b.count()});
  b.check([](In in, Results out) { return check_nth(in, in.count() - 1, out[0]); });
}

void running_maximum(Builder& b) {
  b.call(ScanDescriptor{.type = b.in.type(), .op = Op::max},
         {.input = b.input(b.in), .output = b.output(b.in.type()), .count = b.count()});
  b.check([](In in, Results out) { return check_running_maximum(in, out[0]); });
}

void sort_keys(Builder& b) {
  const std::uint32_t bits = b.entry.parameters.bits;
  b.call(SortDescriptor{.key = b.in.type()},
         {.keys = b.in_place(b.in), .count = b.count(), .bits = b.bits()});
  b.check([bits](In in, Results out) { return check_sorted(in, out[0], bits); });
  b.on_cpu(cpu_sort(b.entry.offsets(b.n)));
}

void sort_pairs(Builder& b) {
  const std::uint32_t bits = b.entry.parameters.bits;
  b.call(SortDescriptor{.key = b.in.type(), .value = u32}, {.keys = b.in_place(b.in),
                                                            .values = b.in_place(indices(b.n)),
                                                            .count = b.count(),
                                                            .bits = b.bits()});
  b.check([bits](In in, Results out) { return check_pairs(in, out[0], out[1], bits); });
  if (size_of(b.in.type()) == 4) b.on_cpu(cpu_argsort(bits));
}

void argsort(Builder& b) {
  const std::uint32_t bits = b.entry.parameters.bits;
  b.call(SortDescriptor{.key = b.in.type(), .output = SortOutput::indices},
         {.keys = b.input(b.in),
          .count = b.count(),
          .output_indices = b.output(u32),
          .bits = b.bits()});
  b.check([bits](In in, Results out) { return check_order(in, out[0], bits); });
  b.on_cpu(cpu_argsort(bits));
}

// The input gives each splat's z. Coordinates lie on a grid, so that no device rounds a depth.
void depth_argsort(Builder& b) {
  const Column splats{f32, 4 * b.n};
  const Column depths{u32, b.n};
  for (std::size_t i = 0; i < b.n; ++i) {
    const auto splat = splats.as<float>().subspan(4 * i, 4);
    const auto coordinate = [&](unsigned shift) {
      return static_cast<float>(static_cast<std::uint8_t>(scramble(~i) >> shift)) / 256;
    };
    const float z = std::floor(b.in.as<float>()[i] * 4096) / 4096;
    std::ranges::copy(std::array{coordinate(0), coordinate(8), z, 1.0F}, splat.begin());
    const float depth = (splat[0] / 4) + (splat[1] / 8) + splat[2];
    depths.words()[i] = depth > 0 ? static_cast<std::uint32_t>(std::min(depth * 256, 65535.0F)) : 0;
  }
  b.call(SortDescriptor{.key = u16,
                        .output = SortOutput::indices,
                        .transform = {"vec4f",
                                      "let side = x.x * 0.25 + x.y * 0.125;"
                                      "return u32(clamp((side + x.z) * 256.0, 0.0, 65535.0));"}},
         {.keys = b.input(splats, 4), .count = b.count(), .output_indices = b.output(u32)});
  b.check([depths](In, Results out) { return check_order(depths, out[0]); });
}

void median(Builder& b) {
  const auto n = static_cast<std::uint32_t>(b.n / 2);
  b.call(
      NthElementDescriptor{.key = b.in.type()},
      {.keys = b.input(b.in), .count = b.count(), .n = n, .output_keys = b.output(b.in.type(), 1)});
  b.check([n](In in, Results out) { return check_nth(in, n, out[0]); });
}

void histogram(Builder& b) {
  const std::uint32_t count = b.entry.parameters.bins;
  const Bins bins = b.in.type() == f32 ? Bins{count, -1, 1} : Bins{count, 0, double(count)};
  b.call(
      HistogramDescriptor{.type = b.in.type()},
      {.input = b.input(b.in), .output = b.output(u32, count), .count = b.count(), .bins = bins});
  b.check([](In in, Results out) { return check_histogram(in, out[0]); });
  b.on_cpu([count](In in, In) { count_bins(in, count); });
}

void select(Builder& b) {
  const Type type = b.in.type();
  const char* predicate = verify::is_float(type) ? "return x > 0;" : "return x % 2u == 1u;";
  b.call(SelectDescriptor{.type = type, .predicate = predicate},
         {.input = b.input(b.in),
          .count = b.count(),
          .output = b.output(type),
          .output_count = b.output(u32, 1)});
  b.check([](In in, Results out) { return check_selected(in, out[0], out[1]); });
  if (type != u32) return;
  b.on_cpu([](In in, In out) {
    std::ranges::copy_if(in.words(), out.words().begin(), [](auto x) { return x % 2 == 1; });
  });
}

void run_length(Builder& b) {
  b.call(RunLengthDescriptor{}, {.keys = b.input(b.in),
                                 .count = b.count(),
                                 .output_keys = b.output(u32),
                                 .output_lengths = b.output(u32),
                                 .output_count = b.output(u32, 1)});
  b.check([](In in, Results out) { return check_runs(in, out[0], &out[1], out[2]); });
}

void multisplit(Builder& b) {
  const Parameters& p = b.entry.parameters;
  b.call(MultisplitDescriptor{}, {.keys = b.input(b.in),
                                  .count = b.count(),
                                  .bins = {p.bins},
                                  .output_keys = b.output(u32),
                                  .output_offsets = b.output(u32, p.bins + 1)});
  b.check([bits = p.bits](In in, Results out) { return check_buckets(in, out[0], out[1], bits); });
}

void permutation(Builder& b) {
  b.call(PermutationDescriptor{}, {.output = b.output(u32), .count = b.count(), .seed = 1});
  b.check([](In, Results out) { return check_permutation(out[0]); });
  b.on_cpu([](In, In out) {
    const auto order = out.words();
    std::iota(order.begin(), order.end(), 0U);
    std::ranges::shuffle(order, std::mt19937_64{order.size()});
  });
}

void top_k(Builder& b) {
  const Column offsets = b.entry.offsets(b.n);
  const std::uint32_t k = b.entry.k(b.n);
  const std::size_t results = (offsets.count() - 1) * k;
  b.call(TopKDescriptor{.key = b.in.type()},
         {.keys = b.input(b.in),
          .count = b.count(),
          .k = k,
          .row_length = b.entry.parameters.row_length,
          .output_keys = b.output(b.in.type(), results, b.most_rows() * k),
          .output_indices = b.output(u32, results, b.most_rows() * k)});
  b.job.check = [in = b.in, offsets, k](Results out, Ties ties) {
    return check_top(in, offsets, k, out[0], out[1], ties);
  };
  if (b.in.type() != u32) return;
  b.on_cpu([k](In in, In out) {
    std::ranges::partial_sort_copy(in.words(), out.words().first(k), std::greater{});
  });
}

void segmented_sort(Builder& b) {
  const Column offsets = b.entry.offsets(b.n);
  const bool pairs = b.entry.parameters.pairs;
  b.call(SegmentedSortDescriptor{.key = b.in.type(),
                                 .output = pairs ? SortOutput::keys_and_indices : SortOutput::keys},
         {.keys = b.input(b.in),
          .count = b.count(),
          .segments = b.segments(offsets),
          .output_keys = b.output(b.in.type()),
          .output_indices = pairs ? b.output(u32) : View{}});
  b.check([offsets, pairs](In in, Results out) {
    return check_segments(in, offsets, out[0], pairs ? &out[1] : nullptr);
  });
  if (pairs) return;
  b.on_cpu(cpu_sort(offsets));
}

void segmented_sum(Builder& b) {
  const Column offsets = b.entry.offsets(b.n);
  b.call(SegmentedReduceDescriptor{.type = f32},
         {.input = b.input(b.in),
          .output = b.output(f32, offsets.count() - 1, b.most_rows()),
          .count = b.count(),
          .segments = b.segments(offsets)});
  b.check([offsets](In in, Results out) { return check_segment_sums(in, offsets, out[0], true); });
}

void segmented_scan(Builder& b) {
  const Column offsets = b.entry.offsets(b.n);
  b.call(SegmentedScanDescriptor{.type = f32}, {.input = b.input(b.in),
                                                .output = b.output(f32),
                                                .count = b.count(),
                                                .segments = b.segments(offsets)});
  b.check([offsets](In in, Results out) { return check_segment_sums(in, offsets, out[0], false); });
}

void reduce_by_key(Builder& b) {
  const Column offsets = b.entry.offsets(b.n);
  const Column keys = segment_numbers(offsets);
  b.call(ReduceByKeyDescriptor{.type = f32}, {.keys = b.input(keys),
                                              .values = b.input(b.in),
                                              .count = b.count(),
                                              .output_keys = b.output(u32),
                                              .output_values = b.output(f32),
                                              .output_count = b.output(u32, 1)});
  b.check([offsets, keys](In in, Results out) {
    const Status runs = check_runs(keys, out[0], nullptr, out[2]);
    return runs ? check_segment_sums(in, offsets, out[1], true) : runs;
  });
}

constexpr void (*builders[])(Builder&) = {UPSWEEP_WORKS(UPSWEEP_WORK)};

} // namespace

verify::AnyUse Job::use_with(Algorithm algorithm) const {
  verify::AnyUse forced = use;
  const auto force = [&](auto& call) {
    if constexpr (requires { call.descriptor.algorithm; }) {
      if (call.descriptor.algorithm == Algorithm::automatic) call.descriptor.algorithm = algorithm;
    }
  };
  std::visit(force, forced);
  return forced;
}

Result<Job> make_job(const Task& task, const std::optional<Column>& file) {
  if (task.layout.capacity != 0 && task.layout.capacity < task.count) {
    return Error{.message = core::cat("the capacity, ", task.layout.capacity,
                                      ", is less than the count, ", task.count)};
  }
  const Case& entry = task.entry;
  Builder builder{task, file ? *file : generate(entry.type, task.count, entry.distribution)};
  builders[static_cast<int>(entry.work)](builder);
  return std::move(builder.job);
}

} // namespace upsweep::bench
