// The primitives that pick or move elements.

#include <algorithm>

#include "verify/keys.hpp"
#include "verify/script.hpp"

namespace upsweep::verify::recipe {
namespace {

Array elements(Script& s) {
  return s.config.payload != 0 ? s.noise("input", s.config.payload, s.capacity) : s.source("input");
}

// No more bits than a number of JavaScript holds.
std::uint64_t draw_seed(Script& s) { return s.random.bits() >> 11U; }

Array store_indices(Script& s, const Indices& indices) {
  Values stored(indices.begin(), indices.end());
  stored.resize(s.capacity);
  return s.input("indices", 4, stored);
}

// What unique and run-length encoding have in common.
struct Runs {
  Array keys, output_keys, per_run, count;
  Indices offsets, starts;

  Runs(Script& s, const char* name) : keys(s.source("keys")) {
    starts = offsets = run_offsets(s.config.type, s.read(keys, s.n));
    starts.pop_back();
    output_keys = s.bounded_for("output_keys", keys);
    per_run = s.bounded(name, 4, s.capacity);
    count = s.output("output_count", 4, 1);
    s.gather(keys, output_keys, starts);
    s.write(count, 0, starts.size());
    s.offer(output_keys, count);
  }
};

} // namespace

void copy(Script& s) {
  const Array input = elements(s);
  const Array output = s.output("output", input.bytes, s.capacity);
  s.gather(input, output, iota(s.n));
  s.offer(output);
  s.call(CopyDescriptor{input.bytes}, {input, output, s.count});
}

void gather(Script& s) {
  const Array input = elements(s);
  Indices indices(s.n);
  for (std::uint32_t& index : indices)
    index = s.random.up_to(s.random.one_in(50) ? ~0U : s.capacity);
  const Array stored = store_indices(s, indices);
  const Array output = s.output("output", input.bytes, s.capacity);
  s.gather(input, output, indices);
  s.offer(output);
  s.call(GatherDescriptor{input.bytes}, {input, stored, output, s.count});
}

void scatter(Script& s) {
  const Array input = elements(s);
  // Distinct, and some past the end.
  Indices indices = iota(s.capacity + 3);
  for (std::uint32_t i = 1; i < indices.size(); ++i)
    std::swap(indices[i], indices[s.random.up_to(i)]);
  indices.resize(s.n);
  const Array stored = store_indices(s, indices);
  const Array output = s.output("output", input.bytes, s.capacity);
  s.scatter(input, output, indices);
  s.offer(output);
  s.call(ScatterDescriptor{input.bytes}, {input, stored, output, s.count});
}

void permutation(Script& s) {
  const std::uint64_t seed = draw_seed(s);
  const Array output = s.output("output", 4, s.capacity);
  s.write(output, defined_permutation(s.n, seed));
  s.offer(output);
  s.call(PermutationDescriptor{}, {output, s.count, seed});
}

void shuffle(Script& s) {
  const std::uint64_t seed = draw_seed(s);
  const Array input = elements(s);
  const Array output = s.output_for("output", input);
  s.gather(input, output, defined_permutation(s.n, seed));
  s.offer(output);
  s.call(ShuffleDescriptor{input.bytes}, {input, output, s.count, seed});
}

void select(Script& s) {
  const CallConfig& f = s.config;
  const Array input = s.source("input");
  const Array payload = s.noise("payload", f.payload, s.capacity);
  const Type flag = f.rows ? u8 : u32;
  Values kept(s.capacity);
  Array flags;
  if (f.snippet) {
    std::ranges::transform(s.read(input, s.n), kept.begin(), [](std::uint64_t x) { return x % 3; });
  } else {
    const std::uint32_t percent = s.random.pick({0U, 1U, 50U, 50U, 99U, 100U});
    for (std::uint64_t& x : kept)
      x = s.random.up_to(99) < percent ? 1U << s.random.up_to(size_of(flag) * 8 - 1) : 0;
    flags = s.input("flags", size_of(flag), kept);
  }
  Indices order = iota(s.n);
  const std::size_t passed = s.n - std::ranges::stable_partition(order, [&](std::uint32_t i) {
                                     return kept[i] != 0;
                                   }).size();
  if (!f.other_way) order.resize(passed);

  const auto kept_of = f.other_way ? &Script::output_for : &Script::bounded_for;
  const Array output = (s.*kept_of)("output", input);
  const Array output_payload = (s.*kept_of)("output_payload", payload);
  const auto new_output = f.other_way ? &Script::output : &Script::bounded;
  const Array indices = f.extras ? (s.*new_output)("output_indices", 4, s.capacity) : Array{};
  const Array count = s.output("output_count", 4, 1);
  s.gather(input, output, order);
  s.gather(payload, output_payload, order);
  s.write(indices, order);
  s.write(count, 0, passed);
  s.offer(output, count);
  s.call(SelectDescriptor{.type = f.type,
                          .predicate = f.snippet ? "return x % 3u != 0u;" : "",
                          .flag = flag,
                          .payload = f.payload,
                          .partition = f.other_way},
         {input, flags, payload, s.count, output, output_payload, indices, count});
}

void unique(Script& s) {
  const Runs runs{s, "output_indices"};
  const Array offsets = s.bounded("output_offsets", 4, s.capacity + 1);
  s.write(runs.per_run, runs.starts);
  s.write(offsets, runs.offsets);
  s.call(UniqueDescriptor{s.config.type},
         {runs.keys, s.count, runs.output_keys, runs.per_run, runs.count, offsets});
}

void run_length(Script& s) {
  const Runs runs{s, "output_lengths"};
  for (std::size_t k = 0; k < runs.starts.size(); ++k)
    s.write(runs.per_run, k, runs.offsets[k + 1] - runs.offsets[k]);
  s.call(RunLengthDescriptor{s.config.type},
         {runs.keys, s.count, runs.output_keys, runs.per_run, runs.count});
}

// With `rows` it has no inputs, and with `extras` two. Floats become integers of their size.
void transform(Script& s) {
  const std::uint32_t bytes = size_of(s.config.type);
  const Type type = !is_float(s.config.type) || bytes == 8 ? s.config.type : bytes == 2 ? i16 : i32;
  const bool is_signed = info(type).kind == TypeKind::signed_integer;
  const Array x = s.config.rows ? Array{} : s.source("x");
  const Array y = x && s.config.extras ? s.input("y", 4, s.draw(u32, s.capacity)) : Array{};
  const Array output = x ? s.output_for("output", x) : s.output("output", bytes, s.capacity);
  const std::uint32_t first = s.random.any_scale(1U << 20U);

  Values results = x ? s.read(x, s.n) : Values(s.n);
  const Values added = y ? s.read(y, s.n) : Values(s.n);
  for (std::uint32_t i = 0; i < s.n; ++i) {
    const std::uint64_t old = results[i];
    const auto k = static_cast<std::uint32_t>(first + i + added[i]);
    const auto eighth =
        is_signed ? static_cast<std::uint64_t>(sign_extend(type, old) >> 3) : old >> 3U;
    results[i] = bytes == 8 ? std::rotl(old, 32) ^ k : eighth + k;
  }
  s.write(output, results);
  s.offer(output);

  const std::string number = bytes == 8 ? "vec2u" : is_signed ? "i32" : "u32";
  TransformDescriptor descriptor{.type = type};
  TransformArgs args{.output = output, .count = s.count, .first_index = first};
  for (const Array& input : {x, y}) {
    if (!input) continue;
    descriptor.inputs.push_back(
        {args.inputs.empty() ? "x" : "y", args.inputs.empty() ? type : u32});
    args.inputs.push_back(input);
  }
  descriptor.body =
      (x ? "" : "let x = " + number + "();\n") + (y ? "let k = i + y;\n" : "let k = i;\n") +
      (bytes == 8 ? "return vec2u(x.y ^ k, x.x);" : "return (x >> 3u) + " + number + "(k);");
  s.call(descriptor, args);
}

void indirect(Script& s) {
  const IndirectCommand command = s.random.any(IndirectCommand::draw_indexed_instances);
  // Few enough workgroups for one dimension, whatever the limit, and vertices for a u32.
  const std::uint32_t each = 1 + s.random.up_to(s.n < 1U << 26U ? 63 : 7) +
                             (command == IndirectCommand::dispatch ? s.n / 64 : 0);
  const Indices commands[] = {{(s.n + each - 1) / each, 1, 1},
                              {s.n * each, 1, 0, 0},
                              {each, s.n, 0, 0},
                              {each, s.n, 0, 0, 0}};
  const Indices& words = commands[static_cast<int>(command)];
  // The command is one element, so it cannot be strided.
  if (s.config.layout == Layout::strided) s.config.layout = Layout::shifted;
  const Array output = s.output("output", 4, static_cast<std::uint32_t>(words.size()));
  s.write(output, words);
  s.call(IndirectDescriptor{command}, {s.count, output, each});
}

// With `rows` it takes offsets. Most sources may have no outputs, and one may have most of them.
void expand(Script& s) {
  const CallConfig& f = s.config;
  const Array values = elements(s);
  const std::uint32_t most = std::max(s.capacity, 20'000U);
  const std::uint32_t one_in = s.random.pick({1U, 3U, 3U, 3000U});
  const std::uint32_t longest = s.random.pick({1U, 4U, most / 8});
  Values counts(s.capacity);
  Values offsets(s.capacity + 1);
  Indices sources;
  Indices ranks;
  for (std::uint32_t i = 0; i < s.n; ++i) {
    const auto left = static_cast<std::uint32_t>(most - sources.size());
    if (s.random.one_in(one_in)) counts[i] = std::min(s.random.any_scale(longest), left);
    for (std::uint32_t rank = 0; rank < counts[i]; ++rank) {
      sources.push_back(i);
      ranks.push_back(rank);
    }
    offsets[i + 1] = sources.size();
    if (f.snippet) counts[i] ^= i;
  }
  const Array given = s.input(f.rows ? "offsets" : "counts", 4, f.rows ? offsets : counts);
  const Array output_sources = s.bounded("output_sources", 4, most);
  const Array output_ranks = f.extras ? s.bounded("output_ranks", 4, most) : Array{};
  const Array output_values = s.bounded("output_values", values.bytes, most);
  const Array total = s.output("output_count", 4, 1);
  s.write(output_sources, sources);
  s.write(output_ranks, ranks);
  s.gather(values, output_values, sources);
  s.write(total, 0, sources.size());
  s.call(ExpandDescriptor{values.bytes, f.rows, {.body = f.snippet ? "return x ^ i;" : ""}},
         {f.rows ? View{} : given, f.rows ? given : View{}, values, s.count, output_sources,
          output_ranks, output_values, total});
}

} // namespace upsweep::verify::recipe
