// Select, partition, unique and run-length encoding: one compaction, with different tests.

#include <algorithm>

#include "primitives/copy.hpp"
#include "primitives/key_order.hpp"
#include "primitives/scan.hpp"
#include "primitives/visit.hpp"
#include "upsweep/runs.hpp"
#include "upsweep/select.hpp"

namespace upsweep {
namespace core {
namespace {

// A word has a bit for each row of tile/flags.wgsl.
constexpr std::uint32_t max_rows = 32;

struct Compaction {
  Extent count;
  Array elements;
  Array payload;
  Attachment test; ///< A module of tile/keep, and what it needs.
  Array output;
  Array output_payload;
  Array output_indices;
  Array output_lengths;
  Array output_offsets;
  Array output_count;
  bool partition = false;
};

// The number of run heads, and the index of the last.
const Algebra& heads_and_last() {
  static const Algebra algebra = *Algebra::create(
      Type::u32, Op::add,
      Monoid{"vec2u", "return Value();", "return Value(a.x + b.x, max(a.y, b.y));"});
  return algebra;
}

void plan_compaction(Planner& planner, Compaction job) {
  // A fallback reads other tiles' input, and any tile may overwrite an earlier one's.
  job.elements = copy_if_in_place(planner, job.elements, job.output, job.count);
  job.payload = job.output_payload
                    ? copy_if_in_place(planner, job.payload, job.output_payload, job.count)
                    : Array{};

  // A partition needs the total before it can write.
  const Algebra& algebra = job.output_lengths ? heads_and_last() : word_sum();
  const Route route = scan_route(planner, algebra, Workload::scan, job.count.capacity,
                                 job.partition ? Algorithm::hierarchical : Algorithm::automatic);
  planner.describe({route.algorithm});
  const bool holds_payload =
      job.payload && job.payload.words() <= planner.policy().payload_words_in_registers;
  const std::uint32_t words =
      (job.elements ? job.elements.words() : 1) + (holds_payload ? job.payload.words() : 0);
  const std::uint32_t rows = std::clamp(route.items / words, 1U, max_rows);
  const std::uint32_t tile = route.threads * rows;
  const Extent tiles = job.count.tiles(tile);
  const auto tile_launch = [&](std::string kernel) {
    Launch launch{std::move(kernel), route.threads};
    launch.with(algebra.shader)
        .constant("ROWS", rows)
        .flag("LENGTHS", static_cast<bool>(job.output_lengths))
        .read("keys", job.elements, 1);
    job.test(launch);
    return launch;
  };

  Launch launch = tile_launch("kernels/compact");
  launch.choose("tile/prefix", "lone")
      .flag("PARTITION", job.partition)
      .flag("HOLDS_PAYLOAD", holds_payload)
      .read("payload", job.payload, 1)
      .write_bounded("output", job.output, 1)
      .write_bounded("output_payload", job.output_payload, holds_payload ? 1 : 0)
      .write_bounded("output_indices", job.output_indices)
      .write_bounded("output_lengths", job.output_lengths)
      .write_bounded("output_offsets", job.output_offsets)
      .write("output_count", job.output_count);
  if (tiles.capacity > 1 && route.algorithm == Algorithm::single_pass) {
    add_look_back(planner, launch, algebra, route, tiles);
  } else if (tiles.capacity > 1 || job.partition) {
    // At least one tile runs, so that even no elements have a count. Its carry must be set.
    // A partition's total follows the carries, since a ninth binding is past the default limit.
    const std::uint32_t total_at = std::max(tiles.capacity, 1U);
    const Array sums = planner.scratch(algebra.sum_bytes(), total_at + 1);
    const Array carries = sums.slice(0, total_at);
    const Array total = job.partition ? sums.slice(total_at, 1) : Array{};
    planner.dispatch("count", tile_launch("kernels/compact_count").write("totals", carries),
                     {job.count, tile, 1});
    if (!job.partition && are_few(planner, route, tiles)) {
      add_totals(planner, launch, carries);
    } else {
      plan_scan(planner, {algebra, carries, tiles}, {carries, total, true});
      launch.choose("tile/prefix", "carried").read("carries", sums).param("total_at", total_at);
    }
  }
  planner.dispatch("compact", std::move(launch), {job.count, tile, 1});
}

class SelectProgram final : public Program<SelectArgs> {
public:
  explicit SelectProgram(const SelectDescriptor& d)
      : user_(d.wgsl), by_predicate_(!d.predicate.empty()), partition_(d.partition),
        bytes_(size_of(d.type)), flag_bytes_(size_of(d.flag)), payload_bytes_(d.payload.bytes) {
    if (by_predicate_ || !d.element.empty())
      bytes_ = add_stored_type(user_, "element", d.element, d.type);
    if (by_predicate_) {
      user_.add_function("predicate", "predicate", {{"x", "Stored"}, {"i", "u32"}}, "bool",
                         d.predicate);
    }
  }

  const Status& status() const { return user_.status(); }
  void plan_check(Planner& planner) const override { user_.plan_check(planner, user_.shader()); }

  void plan(Planner& planner, const SelectArgs& args) const override {
    planner.refuse_unless(!by_predicate_, "flags", args.flags);
    planner.refuse_unless(payload_bytes_ != 0, "payload", args.payload);
    planner.refuse_unless(payload_bytes_ != 0, "output_payload", args.output_payload);
    if (!planner.ok()) return;
    Compaction job{planner.count(
        args.count,
        {{args.input, bytes_}, {args.flags, flag_bytes_}, {args.payload, payload_bytes_}})};
    const std::uint32_t n = job.count.capacity;
    if (by_predicate_ || args.output) job.elements = planner.input("input", args.input, bytes_, n);
    if (args.output_payload)
      job.payload = planner.input("payload", args.payload, payload_bytes_, n);
    Array flags = by_predicate_ ? Array{} : planner.input("flags", args.flags, flag_bytes_, n);
    const UserCode::Inputs inputs = user_.check(planner, args.wgsl);
    const auto output = [&](std::string_view name, const View& view, std::uint32_t bytes,
                            const Array& in_place) {
      return partition_ ? planner.optional_output(name, view, bytes, n, in_place)
                        : planner.bounded_output(name, view, bytes, n, in_place);
    };
    job.output = output("output", args.output, bytes_, job.elements);
    job.output_payload = output("output_payload", args.output_payload, payload_bytes_, job.payload);
    job.output_indices = output("output_indices", args.output_indices, 4, {});
    job.output_count = planner.optional_output("output_count", args.output_count, 4, 1);
    job.partition = partition_;
    if (!planner.ok()) return;

    const Planner::Scope scope{planner, partition_ ? "partition" : "select"};
    // The compaction has a buffer for each array, and one for the tiles' prefixes.
    std::size_t buffers = inputs.buffers.size() + 1;
    for (const Array& array : {job.elements, job.payload, job.output, job.output_payload,
                               job.output_indices, job.output_count})
      buffers += array ? 1 : 0;
    if (by_predicate_ && buffers > planner.target().device().max_storage_buffers)
      flags = plan_flags(planner, job, inputs);
    job.test = [&](Launch& launch) {
      if (flags) {
        launch.choose("tile/keep", "flags").read("flags", flags);
      } else {
        inputs.attach(launch.choose("tile/keep", "predicate").with(user_.shader()));
      }
    };
    plan_compaction(planner, job);
  }

private:
  // Runs the predicate in a kernel of its own, which leaves its buffers out of the compaction.
  Array plan_flags(Planner& planner, const Compaction& job, const UserCode::Inputs& inputs) const {
    const Array flags = planner.scratch(4, job.count.capacity);
    Launch launch{"kernels/predicate", planner.threads()};
    inputs.attach(launch.with(user_.shader()).write("output", flags));
    const std::uint32_t chunk = add_visit(planner, launch, job.elements);
    planner.dispatch("predicate", std::move(launch), {job.count, chunk});
    return flags;
  }

  UserCode user_;
  bool by_predicate_;
  bool partition_;
  std::uint32_t bytes_;
  std::uint32_t flag_bytes_;
  std::uint32_t payload_bytes_;
};

template <class Args> class RunsProgram final : public Program<Args> {
public:
  explicit RunsProgram(Type key) : key_(key) {}

  void plan(Planner& planner, const Args& args) const override {
    constexpr bool has_lengths = std::is_same_v<Args, RunLengthArgs>;
    const std::uint32_t bytes = size_of(key_);
    Compaction job{planner.count(args.count, {{args.keys, bytes}})};
    const std::uint32_t n = job.count.capacity;
    job.elements = planner.input("keys", args.keys, bytes, n);
    job.output = planner.bounded_output("output_keys", args.output_keys, bytes, n, job.elements);
    if constexpr (has_lengths) {
      job.output_lengths = planner.bounded_output("output_lengths", args.output_lengths, 4, n);
    } else {
      job.output_indices = planner.bounded_output("output_indices", args.output_indices, 4, n);
      job.output_offsets = planner.bounded_output("output_offsets", args.output_offsets, 4, n + 1);
    }
    job.output_count = planner.optional_output("output_count", args.output_count, 4, 1);
    job.test = [&](Launch& launch) {
      whole_key(key_).attach(launch.choose("tile/keep", "run_heads"));
    };
    const Planner::Scope scope{planner, has_lengths ? "run length" : "unique"};
    if (planner.ok()) plan_compaction(planner, job);
  }

private:
  Type key_;
};

template <class Args> ProgramResult<Args> make_runs_program(Type key) {
  if (const Status valid = check_type("key", key); !valid) return valid.error();
  return {std::make_shared<const RunsProgram<Args>>(key)};
}

} // namespace
} // namespace core

ProgramResult<SelectArgs> make_program(const core::Target& /*target*/, const SelectDescriptor& d) {
  for (const Status& valid : {core::check_type("type", d.type), core::check_type("flag", d.flag),
                              core::check_payload("payload", d.payload)}) {
    if (!valid) return valid.error();
  }
  if (size_of(d.flag) > 4 || info(d.flag).kind == TypeKind::floating_point) {
    return Error{ErrorCode::invalid_argument, "flag: must be an integer type of at most 32 bits"};
  }
  auto program = std::make_shared<const core::SelectProgram>(d);
  if (!program->status()) return program->status().error();
  return {std::move(program)};
}

ProgramResult<UniqueArgs> make_program(const core::Target& /*target*/, const UniqueDescriptor& d) {
  return core::make_runs_program<UniqueArgs>(d.key);
}

ProgramResult<RunLengthArgs> make_program(const core::Target& /*target*/,
                                          const RunLengthDescriptor& d) {
  return core::make_runs_program<RunLengthArgs>(d.key);
}

} // namespace upsweep
