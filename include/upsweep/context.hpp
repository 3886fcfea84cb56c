#pragma once

#include <memory>
#include <utility>

#include "upsweep/copy.hpp"
#include "upsweep/gather.hpp"
#include "upsweep/histogram.hpp"
#include "upsweep/indirect.hpp"
#include "upsweep/multisplit.hpp"
#include "upsweep/options.hpp"
#include "upsweep/primitive.hpp"
#include "upsweep/reduce.hpp"
#include "upsweep/runs.hpp"
#include "upsweep/scan.hpp"
#include "upsweep/segmented.hpp"
#include "upsweep/select.hpp"
#include "upsweep/shuffle.hpp"
#include "upsweep/sort.hpp"
#include "upsweep/top_k.hpp"

namespace upsweep {

using Copy = Primitive<CopyArgs>;
using Gather = Primitive<GatherArgs>;
using Histogram = Primitive<HistogramArgs>;
using Indirect = Primitive<IndirectArgs>;
using Multisplit = Primitive<MultisplitArgs>;
using Permutation = Primitive<PermutationArgs>;
using Reduce = Primitive<ReduceArgs>;
using ReduceByKey = Primitive<ReduceByKeyArgs>;
using RunLength = Primitive<RunLengthArgs>;
using Scan = Primitive<ScanArgs>;
using Scatter = Primitive<ScatterArgs>;
using SegmentedReduce = Primitive<SegmentedReduceArgs>;
using SegmentedScan = Primitive<SegmentedScanArgs>;
using SegmentedSort = Primitive<SegmentedSortArgs>;
using Select = Primitive<SelectArgs>;
using Shuffle = Primitive<ShuffleArgs>;
using Sort = Primitive<SortArgs>;
using TopK = Primitive<TopKArgs>;
using Unique = Primitive<UniqueArgs>;

AdapterFacts adapter_facts(WGPUAdapter adapter);

/// Upsweep on the caller's device: a pipeline cache and a default workspace. It holds references
/// to the handles, and primitives and bound calls may outlive it. Copies share one cache, and
/// Contexts on one device reuse each other's recent pipelines.
///
/// Use a Context and its primitives from one thread at a time; on wgpu-native, whose error scopes
/// are shared, the whole device while creating or binding. A BoundCall is immutable, and any thread
/// may record it.
class Context {
public:
  Context(WGPUInstance instance, WGPUDevice device, const ContextOptions& options = {});

  /// Why the Context cannot work, such as a null handle or a refused profile. Creating a
  /// primitive gives the same error.
  Status status() const;

  Result<Copy> copy(const CopyDescriptor& d = {}) const { return create(d); }
  Result<Gather> gather(const GatherDescriptor& d = {}) const { return create(d); }
  Result<Histogram> histogram(const HistogramDescriptor& d) const { return create(d); }
  Result<Indirect> indirect(const IndirectDescriptor& d = {}) const { return create(d); }
  Result<Multisplit> multisplit(const MultisplitDescriptor& d) const { return create(d); }
  Result<Permutation> permutation(const PermutationDescriptor& d = {}) const { return create(d); }
  Result<Reduce> reduce(const ReduceDescriptor& d) const { return create(d); }
  Result<ReduceByKey> reduce_by_key(const ReduceByKeyDescriptor& d) const { return create(d); }
  Result<RunLength> run_length(const RunLengthDescriptor& d = {}) const { return create(d); }
  Result<Scan> scan(const ScanDescriptor& d) const { return create(d); }
  Result<Scatter> scatter(const ScatterDescriptor& d = {}) const { return create(d); }
  Result<SegmentedReduce> segmented_reduce(const SegmentedReduceDescriptor& d) const {
    return create(d);
  }
  Result<SegmentedScan> segmented_scan(const SegmentedScanDescriptor& d) const { return create(d); }
  Result<SegmentedSort> segmented_sort(const SegmentedSortDescriptor& d) const { return create(d); }
  Result<Select> select(const SelectDescriptor& d) const { return create(d); }
  Result<Shuffle> shuffle(const ShuffleDescriptor& d = {}) const { return create(d); }
  Result<Sort> sort(const SortDescriptor& d) const { return create(d); }
  Result<TopK> top_k(const TopKDescriptor& d) const { return create(d); }
  Result<Unique> unique(const UniqueDescriptor& d = {}) const { return create(d); }

  /// Checks a descriptor, and compiles the user's WGSL in it.
  template <class Descriptor>
  Result<Primitive<typename Descriptor::Args>> create(const Descriptor& descriptor) const {
    if (const Status usable = status(); !usable) return usable.error();
    auto program = make_program(target(), descriptor);
    if (!program) return program.error();
    const Status compiled = webgpu::compile(
        *executor_, [&](core::Planner& planner) { (*program)->plan_check(planner); });
    if (!compiled) return compiled.error();
    return Primitive<typename Descriptor::Args>{executor_, std::move(*program)};
  }

  /// The workspace of calls that name no scratch.
  Workspace workspace() const;
  /// Whether kernels use subgroups.
  bool subgroups() const;

private:
  const core::Target& target() const;

  std::shared_ptr<webgpu::Executor> executor_;
};

} // namespace upsweep
