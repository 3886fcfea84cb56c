#include "verify/form.hpp"

namespace upsweep::verify {
namespace {

void choose_algebra(Form& form, Random& random) {
  form.snippet = random.one_in(4);
  if (form.snippet) return;
  form.type = random.pick({u32, i32, f32, u64, i64});
  if (random.one_in(3)) return;
  // An Indexed is wider than its input, and must fit the oracle's 64 bits.
  const bool may_index = size_of(form.type) == 4 && !form.in_place;
  form.op = random.any(may_index ? Op::argmax : Op::bit_xor);
  if (form.type == f32 && form.op >= Op::bit_and && form.op <= Op::bit_xor) form.op = Op::add;
}

void choose_streams(Form& form, Random& random) {
  form.type = random.one_in(3) ? u32 : random.any(f64);
  form.output = random.one_in(2) ? SortOutput::keys : random.any(SortOutput::indices);
  if (form.output == SortOutput::keys) form.payload = random.pick({0U, 0U, 4U, 4U, 8U, 12U});
}

void choose_binning(Form& form, Random& random) {
  form.binning = random.any(Binning::function);
  if (form.binning == Binning::function) form.type = u32;
}

} // namespace

Form random_form(Kind kind, Random& random) {
  using enum Algorithm;
  Form form{.kind = kind,
            .other_way = random.one_in(2),
            .extras = random.one_in(2),
            .rows = random.one_in(2),
            .in_place = random.one_in(3),
            .layout = random.one_in(3) ? Layout::aligned : random.any(Layout::exact)};
  switch (kind) {
  case Kind::scan:
    form.algorithm = random.pick({automatic, single_pass, hierarchical});
    [[fallthrough]];
  case Kind::reduce:
  case Kind::reduce_by_key:
  case Kind::segmented_reduce:
  case Kind::segmented_scan: choose_algebra(form, random); break;
  case Kind::sort:
    form.algorithm = random.pick({automatic, automatic, onesweep, reduce_then_scan, four_bit});
    [[fallthrough]];
  case Kind::segmented_sort: choose_streams(form, random); break;
  case Kind::multisplit:
    choose_streams(form, random);
    choose_binning(form, random);
    break;
  case Kind::histogram:
    form.type = random.any(f64);
    choose_binning(form, random);
    break;
  case Kind::select:
    form.snippet = random.one_in(2);
    form.type = form.snippet ? u32 : random.any(f64);
    form.payload = random.pick({0U, 4U, 20U});
    break;
  case Kind::copy:
  case Kind::gather:
  case Kind::scatter:
  case Kind::shuffle: form.payload = random.pick({0U, 0U, 12U}); [[fallthrough]];
  default: form.type = random.any(f64); break;
  case Kind::indirect:
  case Kind::permutation: break;
  }
  return form;
}

std::uint32_t widest_element(const Form& form) {
  const bool has_pairs = form.op >= Op::argmin || (form.snippet && form.kind != Kind::select) ||
                         (form.kind == Kind::reduce_by_key && form.rows);
  const std::uint32_t bytes = std::max({size_of(form.type), form.payload, has_pairs ? 8U : 4U});
  if (form.layout == Layout::strided) return bytes + 4;
  return form.layout == Layout::arena ? 3 * bytes : bytes;
}

std::string describe(const Form& form) {
  constexpr const char* ops[] = {"add", "mul", "min",    "max",   "and",
                                 "or",  "xor", "argmin", "argmax"};
  constexpr const char* binnings[] = {"even bins", "edges", "bit field", "bin function"};
  constexpr const char* layouts[] = {"", "shifted", "strided", "in one buffer", "exact buffers"};
  std::string text{primitive_names[static_cast<int>(form.kind)]};
  const auto note = [&](bool applies, std::string_view word) {
    if (applies) text.append(", ").append(word);
  };
  const auto is = [&](auto... kinds) { return ((form.kind == kinds) || ...); };
  using enum Kind;
  note(!is(indirect, permutation), name(form.type));
  note(form.payload != 0, std::to_string(form.payload) + "-byte payload");
  note(form.output != SortOutput::keys,
       form.output == SortOutput::indices ? "only indices" : "indices");
  note(form.op != Op::add, ops[static_cast<int>(form.op)]);
  note(is(histogram, multisplit), binnings[static_cast<int>(form.binning)]);
  note(form.algorithm != Algorithm::automatic, name(form.algorithm));
  note(form.other_way && is(sort, segmented_sort), "descending");
  note(form.other_way && is(scan, segmented_scan), "exclusive");
  note(form.other_way && is(select), "partition");
  note(form.other_way && is(top_k), "smallest");
  note(form.snippet, is(select) ? "predicate" : "monoid");
  note(form.rows && is(segmented_reduce, segmented_scan, segmented_sort, top_k), "rows");
  note(form.in_place && !is(copy, gather, histogram, indirect, permutation, reduce, scatter,
                            segmented_reduce, top_k),
       "in place");
  note(form.layout != Layout::aligned, layouts[static_cast<int>(form.layout)]);
  return text;
}

} // namespace upsweep::verify
