#include "verify/config.hpp"

#include "verify/keys.hpp"

namespace upsweep::verify {
namespace {

void choose_algebra(CallConfig& config, Random& random) {
  config.snippet = random.one_in(4);
  if (config.snippet) return;
  config.type = random.one_in(2) ? random.pick({u32, i32, f32}) : random.any(bf16);
  if (random.one_in(3)) return;
  // An Indexed is wider than its input, and must fit the oracle's 64 bits.
  const bool may_index = size_of(config.type) <= 4 && !config.in_place;
  config.op = random.any(may_index ? Op::argmax : Op::bit_xor);
  if (is_float(config.type) && config.op >= Op::bit_and && config.op <= Op::bit_xor)
    config.op = Op::add;
}

void choose_streams(CallConfig& config, Random& random) {
  config.type = random.one_in(3) ? u32 : random.any(bf16);
  config.output = random.one_in(2) ? SortOutput::keys : random.any(SortOutput::indices);
  if (config.output == SortOutput::keys) config.payload = random.pick({0U, 0U, 4U, 4U, 8U, 12U});
}

void choose_binning(CallConfig& config, Random& random) {
  config.binning = random.any(Binning::function);
  if (config.binning == Binning::function) config.type = u32;
}

} // namespace

CallConfig random_config(Kind kind, Random& random) {
  using enum Algorithm;
  CallConfig config{.kind = kind,
                    .other_way = random.one_in(2),
                    .extras = random.one_in(2),
                    .rows = random.one_in(2),
                    .in_place = random.one_in(3),
                    .layout = random.one_in(3) ? Layout::aligned : random.any(Layout::exact),
                    .nan_last = random.one_in(2)};
  switch (kind) {
  case Kind::scan:
    config.algorithm = random.pick({automatic, single_pass, hierarchical});
    [[fallthrough]];
  case Kind::reduce:
  case Kind::reduce_by_key:
  case Kind::scan_by_key:
  case Kind::segmented_reduce:
  case Kind::segmented_scan: choose_algebra(config, random); break;
  case Kind::scatter_reduce:
    config.in_place = true; // Which rules out argmin and argmax.
    choose_algebra(config, random);
    break;
  case Kind::merge:
  case Kind::merge_sort:
  case Kind::search:
  case Kind::segmented_search:
    choose_streams(config, random);
    config.snippet = kind != Kind::merge_sort && random.one_in(4);
    if (config.snippet || kind == Kind::merge_sort) config.type = random.pick({u32, u64});
    break;
  case Kind::sort:
    config.algorithm = random.pick({automatic, automatic, onesweep, reduce_then_scan, four_bit});
    [[fallthrough]];
  case Kind::segmented_sort: choose_streams(config, random); break;
  case Kind::multisplit:
    choose_streams(config, random);
    choose_binning(config, random);
    break;
  case Kind::histogram:
    config.payload = random.one_in(3) ? 4 : 0; // Weights.
    config.type = random.any(bf16);
    choose_binning(config, random);
    break;
  case Kind::select:
    config.snippet = random.one_in(2);
    config.type = config.snippet ? u32 : random.any(bf16);
    config.payload = random.pick({0U, 4U, 20U});
    break;
  case Kind::expand: config.snippet = !config.rows && random.one_in(2); [[fallthrough]];
  case Kind::copy:
  case Kind::gather:
  case Kind::scatter:
  case Kind::shuffle: config.payload = random.pick({0U, 0U, 12U}); [[fallthrough]];
  default: config.type = random.any(bf16); break;
  case Kind::indirect:
  case Kind::permutation: break;
  }
  if ((kind == Kind::sort || kind == Kind::top_k || kind == Kind::nth_element) &&
      random.one_in(5)) {
    config.snippet = true;
    config.type = random.pick({u8, u16, u32, u64, f32});
  }
  return config;
}

std::uint32_t widest_element(const CallConfig& config) {
  const bool has_pairs =
      config.op >= Op::argmin || (config.snippet && config.kind != Kind::select) ||
      ((config.kind == Kind::reduce_by_key || config.kind == Kind::scan_by_key) && config.rows);
  const std::uint32_t bytes = std::max({size_of(config.type), config.payload, has_pairs ? 8U : 4U});
  if (config.layout == Layout::strided) return bytes + 4;
  return config.layout == Layout::arena ? 3 * bytes : bytes;
}

std::string describe(const CallConfig& config) {
  constexpr const char* layouts[] = {"", "shifted", "strided", "in one buffer", "exact buffers"};
  std::string text{primitive_names[static_cast<int>(config.kind)]};
  const auto note = [&](bool applies, std::string_view word) {
    if (applies) text.append(", ").append(word);
  };
  const auto is = [&](auto... kinds) { return ((config.kind == kinds) || ...); };
  using enum Kind;
  const bool compares = is(merge, search, segmented_search);
  note(!is(indirect, permutation), name(config.type));
  note(config.payload != 0, std::to_string(config.payload) + "-byte payload");
  note(config.output != SortOutput::keys,
       config.output == SortOutput::indices ? "only indices" : "indices");
  note(config.op != Op::add, upsweep::describe(config.op).values[static_cast<int>(config.op)]);
  note(is(histogram, multisplit),
       upsweep::describe(config.binning).values[static_cast<int>(config.binning)]);
  note(config.algorithm != Algorithm::automatic, name(config.algorithm));
  note(config.other_way && (is(sort, segmented_sort) || (compares && !config.snippet)),
       config.nan_last ? "descending, NaN last" : "descending");
  note(config.other_way && is(scan, scan_by_key, segmented_scan), "exclusive");
  note(config.other_way && is(scatter_reduce), "cleared");
  note(config.in_place && is(search, segmented_search), "upper bound");
  note(config.rows && is(expand), "from offsets");
  note(config.other_way && is(select), "partition");
  note(config.other_way && is(top_k, nth_element), "smallest");
  note(config.snippet, is(select)                     ? "predicate"
                       : compares                     ? "comparator"
                       : is(expand)                   ? "transform"
                       : is(sort, top_k, nth_element) ? "computed keys"
                                                      : "monoid");
  note(config.rows && is(segmented_reduce, segmented_scan, segmented_search, segmented_sort, top_k,
                         nth_element),
       "rows");
  note(config.in_place &&
           !is(copy, expand, merge, scatter_reduce, search, segmented_search, gather, histogram,
               indirect, permutation, reduce, scatter, segmented_reduce, top_k, nth_element),
       "in place");
  note(config.layout != Layout::aligned, layouts[static_cast<int>(config.layout)]);
  return text;
}

} // namespace upsweep::verify
