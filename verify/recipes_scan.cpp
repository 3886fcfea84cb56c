// The primitives that combine elements under a monoid.

#include <bit>
#include <cmath>
#include <cstring>

#include "verify/keys.hpp"
#include "verify/script.hpp"

namespace upsweep::verify::recipe {
namespace {

constexpr std::uint64_t word = 0xffffffff;

std::uint64_t float_bits(Type type, double number) {
  if (type == f64) return std::bit_cast<std::uint64_t>(number);
  return std::bit_cast<std::uint32_t>(static_cast<float>(number));
}

// A config's monoid on the host. Affine maps and Indexed elements have two words.
class Algebra {
public:
  explicit Algebra(const CallConfig& config)
      : stored_(config.snippet ? u64 : config.type), type_(widened(stored_)), op_(config.op),
        affine_(config.snippet) {}

  bool indexed() const { return op_ >= Op::argmin; }
  std::uint32_t result_bytes() const { return indexed() ? 8 : size_of(type_); }

  /// Whether results are as large as elements, and so may replace them.
  bool keeps_size() const { return result_bytes() == size_of(stored_); }

  template <class Descriptor> Descriptor describe(Descriptor descriptor) const {
    descriptor.type = stored_;
    descriptor.op = op_;
    if (affine_) {
      descriptor.monoid = {"struct { a: u32, b: u32 }", "return Value(1u, 0u);",
                           "return Value(a.a * b.a, a.b * b.a + b.b);"};
    }
    return descriptor;
  }

  // Floats are numbers whose sums and products are exact in any order. Factors are odd, so
  // that a product never becomes zero and hides what follows.
  Values draw(Script& s, std::uint32_t length) const {
    Values values = s.draw(is_float(type_) ? u32 : stored_, length);
    for (std::uint64_t& x : values) {
      if (!is_float(type_)) {
        x |= affine_ || op_ == Op::mul ? 1U : 0U;
      } else if (op_ == Op::mul) {
        x = key_of(stored_, x % 2 == 0 ? 1 : -1);
      } else if (is_extreme() && x % 8 == 0) {
        x = x / 8 % 2 << (8 * size_of(stored_) - 1); // A zero of either sign.
      } else if (is_extreme() && stored_ == type_ && x / 8 % (length + 8) == 0) {
        x = float_bits(type_, std::copysign(NAN, op_ == Op::min ? 1 : -1)); // Its sign would lose.
      } else if (op_ == Op::add && type_ == f64) {
        x = float_bits(f64, (static_cast<double>(x >> 10U) - 0x1p21) / 1024);
      } else {
        x = key_of(stored_, op_ == Op::add ? static_cast<int>(x % 3) - 1
                                           : static_cast<int>(x % 4001) - 2000);
      }
    }
    // No sum may pass 2^24.
    if (const std::uint32_t step = length >> 23U | 1U; type_ == f32 && op_ == Op::add) {
      for (std::uint32_t i = 0; i < length; ++i) values[i] = i % step == 0 ? values[i] : 0;
    }
    return values;
  }

  Array source(Script& s, const char* name) const {
    if (!is_float(type_) && !affine_ && op_ != Op::mul) return s.source(name);
    return s.input(name, size_of(stored_), draw(s, s.capacity));
  }

  std::uint64_t widen(std::uint64_t stored) const {
    if (stored_ == type_ || type_ == u32) return stored;
    if (type_ == i32) return static_cast<std::uint32_t>(sign_extend(stored_, stored));
    return float_bits(f32, key_value(stored_, stored));
  }

  std::uint64_t identity() const {
    const std::uint64_t ones = low_bytes(size_of(type_));
    const bool is_signed = info(type_).kind == TypeKind::signed_integer;
    const std::uint64_t greatest = is_float(type_) ? float_bits(type_, HUGE_VAL)
                                   : is_signed     ? ones / 2
                                                   : ones;
    const std::uint64_t least = is_float(type_) ? float_bits(type_, -HUGE_VAL) : ones - greatest;
    switch (op_) {
    case Op::mul: return key_of(type_, 1);
    case Op::min: return greatest;
    case Op::max: return least;
    case Op::bit_and: return ones;
    case Op::argmin: return greatest | word << 32U;
    case Op::argmax: return least | word << 32U;
    default: return affine_ ? 1 : 0;
    }
  }

  // `a` combined with input element `b`, whose index is `i`.
  std::uint64_t fold(std::uint64_t a, std::uint64_t b, std::uint64_t i) const {
    if (affine_) return (a * b & word) | ((a >> 32U) * b + (b >> 32U)) << 32U;
    const std::uint64_t ones = low_bytes(size_of(type_));
    const bool is_first = a >> 32U == word;
    switch (op_) {
    case Op::add:
      return is_float(type_) ? float_bits(type_, key_value(type_, a) + key_value(type_, b))
                             : (a + b) & ones;
    case Op::mul:
      return is_float(type_) ? float_bits(type_, key_value(type_, a) * key_value(type_, b))
                             : a * b & ones;
    case Op::min:
    case Op::max: return extreme(a, b);
    case Op::bit_and: return a & b;
    case Op::bit_or: return a | b;
    case Op::bit_xor: break;
    case Op::argmin: return is_first || key_less(type_, b, a & word) ? b | i << 32U : a;
    case Op::argmax: return is_first || key_less(type_, a & word, b) ? b | i << 32U : a;
    }
    return a ^ b;
  }

private:
  bool is_extreme() const { return op_ == Op::min || op_ == Op::max; }

  std::uint64_t extreme(std::uint64_t a, std::uint64_t b) const {
    const double x = key_value(type_, a);
    const double y = key_value(type_, b);
    if (std::isnan(x) || std::isnan(y)) return std::isnan(x) ? a : b;
    const bool rises = key_less(type_, a, b) || (std::signbit(x) && !std::signbit(y));
    return rises == (op_ == Op::max) ? b : a;
  }

  Type stored_;
  Type type_; // Of operands and results.
  Op op_;
  bool affine_;
};

// An input, scanned and reduced segment by segment.
struct Folded {
  Values prefixes;
  Values totals;

  Folded(const Script& s, const Array& input, const Indices& offsets,
         std::optional<std::uint64_t> initial = {})
      : prefixes(s.read(input, s.n)) {
    const Algebra algebra{s.config};
    for (std::size_t k = 0; k + 1 < offsets.size(); ++k) {
      std::uint64_t sum = initial.value_or(algebra.identity());
      for (std::uint32_t i = offsets[k]; i < offsets[k + 1]; ++i) {
        const std::uint64_t before =
            std::exchange(sum, algebra.fold(sum, algebra.widen(prefixes[i]), i));
        prefixes[i] = s.config.other_way ? before : sum;
      }
      totals.push_back(sum);
    }
  }
};

// An initial value on the host or on the GPU, if the config has one.
struct Initial {
  std::optional<std::uint64_t> value;
  Scalar given;

  Initial(Script& s, const Algebra& algebra) {
    if (!s.config.extras || algebra.indexed()) return;
    value = algebra.widen(algebra.draw(s, 1)[0]);
    if (s.config.rows) {
      given.view = s.input("initial", algebra.result_bytes(), {*value});
    } else {
      given.bytes.resize(algebra.result_bytes());
      std::memcpy(given.bytes.data(), &*value, given.bytes.size());
    }
  }
};

Array results_for(Script& s, const char* name, const Array& input) {
  const Algebra algebra{s.config};
  return algebra.keeps_size() ? s.output_for(name, input)
                              : s.output(name, algebra.result_bytes(), s.capacity);
}

} // namespace

void scan(Script& s) {
  const Algebra algebra{s.config};
  const Array input = algebra.source(s, "input");
  const Initial initial{s, algebra};
  const Folded folded{s, input, {0, s.n}, initial.value};
  const bool appends = s.config.extras && !s.config.in_place && !s.config.rows;
  const Array output = appends ? s.output("output", algebra.result_bytes(), s.capacity + 1)
                               : results_for(s, "output", input);
  const Array total = s.config.extras ? s.output("total", algebra.result_bytes(), 1) : Array{};
  s.write(output, folded.prefixes);
  if (appends) s.write(output, s.n, folded.totals[0]);
  s.write(total, folded.totals);
  s.offer(output);
  s.call(algebra.describe(ScanDescriptor{.exclusive = s.config.other_way,
                                         .algorithm = s.config.algorithm,
                                         .append_total = appends}),
         {input, output, s.count, initial.given, total});
}

void reduce(Script& s) {
  const Algebra algebra{s.config};
  const Array input = algebra.source(s, "input");
  const Initial initial{s, algebra};
  const Array output = s.output("output", algebra.result_bytes(), 1);
  s.write(output, Folded{s, input, {0, s.n}, initial.value}.totals);
  s.call(algebra.describe(ReduceDescriptor{}), {input, output, s.count, initial.given});
}

void segmented_scan(Script& s) {
  const Algebra algebra{s.config};
  const Array input = algebra.source(s, "input");
  const Segmentation segments = s.segments();
  const Array output = results_for(s, "output", input);
  s.write(output, Folded{s, input, segments.offsets}.prefixes);
  s.offer(output);
  s.call(algebra.describe(SegmentedScanDescriptor{.exclusive = s.config.other_way}),
         {input, output, s.count, segments.given});
}

void segmented_reduce(Script& s) {
  const Algebra algebra{s.config};
  const Array input = algebra.source(s, "input");
  const Segmentation segments = s.segments();
  const Array output = s.output("output", algebra.result_bytes(), segments.capacity);
  s.write(output, Folded{s, input, segments.offsets}.totals);
  s.call(algebra.describe(SegmentedReduceDescriptor{}), {input, output, s.count, segments.given});
}

void reduce_by_key(Script& s) {
  const Algebra algebra{s.config};
  const Type key = s.config.rows ? f64 : u32;
  const Array values = algebra.source(s, "values");
  const Array keys = s.input("keys", size_of(key), s.draw(key, s.capacity));
  Indices offsets = run_offsets(key, s.read(keys, s.n));
  const Array output_keys = s.config.extras ? s.bounded_for("output_keys", keys) : Array{};
  const Array output_values = algebra.keeps_size()
                                  ? s.bounded_for("output_values", values)
                                  : s.bounded("output_values", algebra.result_bytes(), s.capacity);
  const Array runs = s.output("output_count", 4, 1);
  s.write(output_values, Folded{s, values, offsets}.totals);
  offsets.pop_back();
  s.gather(keys, output_keys, offsets);
  s.write(runs, 0, offsets.size());
  s.offer(output_values, runs);
  s.call(algebra.describe(ReduceByKeyDescriptor{.key = key}),
         {keys, values, s.count, output_keys, output_values, runs});
}

void scan_by_key(Script& s) {
  const Algebra algebra{s.config};
  const Type key = s.config.rows ? f64 : s.config.extras ? f16 : u32;
  const Array values = algebra.source(s, "values");
  const Array keys = s.input("keys", size_of(key), s.draw(key, s.capacity));
  const Array output = results_for(s, "output", values);
  s.write(output, Folded{s, values, run_offsets(key, s.read(keys, s.n))}.prefixes);
  s.offer(output);
  s.call(algebra.describe(ScanByKeyDescriptor{.key = key, .exclusive = s.config.other_way}),
         {keys, values, output, s.count});
}

// Some indices are past the end. With `other_way` the output is cleared.
void scatter_reduce(Script& s) {
  const Algebra algebra{s.config};
  const Array input = algebra.source(s, "input");
  const std::uint32_t bins = 1 + s.random.any_scale(s.capacity + 100);
  Values indices = s.draw(u32, s.capacity);
  for (std::uint64_t& index : indices)
    index = index == word ? index : index % (bins + 1 + bins / 16);
  Values totals(bins, algebra.identity());
  const Values earlier = algebra.draw(s, bins);
  for (std::uint32_t bin = 0; bin < bins; ++bin)
    totals[bin] = algebra.fold(totals[bin], earlier[bin], 0);
  const Array output = s.input("output", algebra.result_bytes(), totals);
  if (s.config.other_way) totals.assign(bins, algebra.identity());
  const Values elements = s.read(input, s.n);
  for (std::uint32_t i = 0; i < s.n; ++i) {
    if (indices[i] < bins) totals[indices[i]] = algebra.fold(totals[indices[i]], elements[i], i);
  }
  const Array stored = s.input("indices", 4, indices);
  s.write(output, totals);
  s.call(algebra.describe(ScatterReduceDescriptor{}),
         {input, stored, output, s.count, s.config.other_way});
}

} // namespace upsweep::verify::recipe
