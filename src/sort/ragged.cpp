#include "sort/ragged.hpp"

#include <algorithm>

#include "primitives/copy.hpp"
#include "primitives/scan.hpp"
#include "sort/block.hpp"
#include "sort/network.hpp"
#include "sort/onesweep.hpp"

namespace upsweep::core {
namespace {

// What sort/network/list.wgsl writes. A list is absent if no segment can be that long.
struct Lists {
  Array totals;
  Array pieces;
  Array batches;
  Array chunks;
  Array spans;

  Array batch_count() const { return totals.slice(0, 1); }
  Array chunk_count() const { return totals.slice(1, 1); }
  Array long_keys() const { return totals.slice(2, 1); }
};

Lists plan_lists(Planner& planner, const SortJob& job, const SegmentList& segments,
                 const RaggedShape& shape, std::uint32_t tile, std::uint32_t medium_keys) {
  const Policy& policy = planner.policy();
  const std::uint32_t threads = planner.threads();
  const std::uint32_t n = job.count.capacity;
  const std::uint32_t count = segments.count.capacity + 2; // With those outside the offsets.
  // Padding at most doubles a piece, and a workgroup leaves one partial batch of each class.
  const std::uint32_t batches =
      std::min(count, 2 * ceil_div(n, tile) + (bits_for(tile) + 1) * ceil_div(count, threads));
  Lists lists{planner.scratch(4, 3), planner.scratch(8, count), planner.scratch(12, batches)};
  plan_fill(planner, "clear totals", lists.totals, {3});
  if (n > shape.short_keys) {
    lists.chunks =
        planner.scratch(12, std::min(count, n / (shape.short_keys + 1)) + n / shape.block.size());
  }
  if (n > medium_keys) {
    const Extent spans = job.count.tiles(shape.pass.size()).times(2);
    lists.spans = planner.scratch(8, spans.capacity);
    plan_fill(planner, "clear spans", lists.spans, spans);
  }

  const Planner::Scope scope{planner, "list"};
  // The shorter segments are, the more of them it takes to fill batches.
  const std::uint64_t per_tile = std::uint64_t{count} * tile / std::max(n, 1U);
  const auto per_group = static_cast<std::uint32_t>(std::clamp<std::uint64_t>(
      per_tile * policy.listed_tiles, threads, std::uint64_t{threads} * policy.words_in_flight));
  const Array starts = plan_rising(planner, segments.offsets, segments.count);
  planner.dispatch("list",
                   Launch{"sort/network/list", threads}
                       .constant("TILE_BITS", bits_for(tile))
                       .read("offsets", segments.offsets)
                       .read("starts", starts)
                       .read("elements", planner.value_of(job.count))
                       .atomic("totals", lists.totals)
                       .write("pieces", lists.pieces, 1)
                       .write("batches", lists.batches)
                       .write("chunks", lists.chunks)
                       .write("spans", lists.spans)
                       .param("segments", per_group)
                       .param("short_keys", shape.short_keys)
                       .param("medium_keys", medium_keys)
                       .param("chunk_keys", shape.block.size())
                       .param("span_keys", shape.pass.size()),
                   {segments.count, per_group - 2, 1});
  return lists;
}

// The last merge goes from a spare array to the output, which is scratch too if it is not wanted.
SortStream plan_last_merge(Planner& planner, const SortStream& stream, const Extent& count) {
  if (!stream.in && !stream.out) return {};
  const std::uint32_t bytes = (stream.in ? stream.in : stream.out).words() * 4;
  const Array spare = planner.scratch(bytes, count.capacity);
  return {spare, stream.out ? stream.out : planner.scratch(bytes, count.capacity)};
}

// See sort/parts/chunk.wgsl.
void plan_chunks(Planner& planner, const SortJob& job, const Array& list, const Extent& chunks,
                 const SortTile& block, std::uint32_t merges) {
  SortJob blocks = job;
  SortJob last{job.key};
  if (merges != 0) {
    last.keys = plan_last_merge(planner, job.keys, job.count);
    last.values = plan_last_merge(planner, job.values, job.count);
    blocks.keys.out = last.keys.out;
  }
  planner.dispatch("chunks",
                   block_launch(planner, blocks, block, "chunk", last.keys.in, last.values.in)
                       .constant("CHUNK_BITS", bits_for(block.size()))
                       .read("chunks", list),
                   {chunks});

  // Any tile can merge, and the smallest leaves room for the most workgroups.
  const Network network =
      choose_network(planner, job, planner.policy().network_items, block.size());
  const Extent tiles = chunks.times(block.size() / network.size());
  const Array cuts = merges != 0 ? planner.scratch(20, tiles.capacity) : Array{};
  for (std::uint32_t left = merges; left != 0; --left) {
    const Planner::Scope merge_scope{planner, cat("merge ", merges - left)};
    SortJob merge = last;
    if (left % 2 == 0) {
      std::swap(merge.keys.in, merge.keys.out);
      std::swap(merge.values.in, merge.values.out);
    }
    Launch search{"sort/network/cuts", least_threads};
    job.key.attach_for_sorting(search);
    search.constant("CHUNK_BITS", bits_for(block.size()))
        .constant("TILE", network.size())
        .constant("PROBES", planner.policy().merge_probes)
        .read("chunks", list)
        .read("keys_in", merge.keys.in, 1)
        .write("cuts", cuts)
        .param("merges_left", left);
    planner.dispatch("cuts", std::move(search), {tiles, least_threads});
    planner.dispatch("network", network.launch(merge, "merge").read("cuts", cuts), {tiles});
  }
}

void plan_long(Planner& planner, SortJob job, const Lists& lists, const SortTile& tile) {
  const Planner::Scope scope{planner, "long segments"};
  job.count = planner.gpu_extent(lists.long_keys(), job.count.capacity);
  const Passes passes{planner, job, tile, lists.spans};
  OneSweep sweep{planner, passes};
  sweep.plan_clear();
  sweep.plan_offsets();
  sweep.plan_passes();
}

std::uint32_t merges_for(std::uint32_t length, const SortTile& block) {
  return bits_for(ceil_div(length, block.size()));
}

// A merge costs about as much as a pass, and the blocks as one more.
std::uint32_t cheap_merges(const Planner& planner, const SortJob& job, const SortTile& block) {
  return std::min(merges_for(planner.policy().merged_keys, block), job.key.digits(8) - 1);
}

} // namespace

bool plan_merged_rows(Planner& planner, const SortJob& job, std::uint32_t row_length,
                      const SortTile& block) {
  const std::uint32_t merges = merges_for(row_length, block);
  if (merges > cheap_merges(planner, job, block)) return false;
  const std::uint32_t chunks_in_row = ceil_div(row_length, block.size());
  const Extent chunks = job.count.tiles(row_length).times(chunks_in_row);
  const Array list = planner.scratch(12, chunks.capacity);
  planner.dispatch("list",
                   Launch{"sort/network/list_rows", least_threads}
                       .read("elements", planner.value_of(job.count))
                       .write("chunks", list)
                       .param("row_length", row_length)
                       .param("chunks_in_row", chunks_in_row)
                       .param("chunk_keys", block.size()),
                   {chunks, least_threads});
  plan_chunks(planner, job, list, chunks, block, merges);
  return true;
}

void plan_ragged_sort(Planner& planner, const SortJob& job, const SegmentList& segments,
                      const RaggedShape& shape) {
  // A long segment must be longer than a pass's tile.
  const std::uint32_t merges = std::min(
      std::max(cheap_merges(planner, job, shape.block), merges_for(shape.pass.size(), shape.block)),
      merges_for(job.count.capacity, shape.block));
  const Network network = choose_network(planner, job, shape.short_keys);
  const Lists lists =
      plan_lists(planner, job, segments, shape, network.size(), shape.block.size() << merges);
  {
    const Planner::Scope scope{planner, "short segments"};
    const Extent batches = planner.gpu_extent(lists.batch_count(), lists.batches.length);
    planner.dispatch("network",
                     network.launch(job, "listed")
                         .read("pieces", lists.pieces, 1)
                         .read("batches", lists.batches),
                     {batches});
  }
  if (lists.chunks) {
    const Planner::Scope scope{planner, "medium segments"};
    const Extent chunks = planner.gpu_extent(lists.chunk_count(), lists.chunks.length);
    plan_chunks(planner, job, lists.chunks, chunks, shape.block, merges);
  }
  if (lists.spans) plan_long(planner, job, lists, shape.pass);
}

Array plan_rising(Planner& planner, const Array& offsets, const Extent& count) {
  static const Algebra maximum = *Algebra::create(Type::u32, Op::max);
  const Array rising = planner.scratch(4, count.capacity);
  plan_scan(planner, {maximum, offsets.slice(0, count.capacity), count}, {rising});
  return rising;
}

} // namespace upsweep::core
