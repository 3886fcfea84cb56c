#include "primitives/algebra.hpp"

namespace upsweep::core {
namespace {

constexpr std::uint32_t max_value_bytes = 64;

// Indexed by Op.
constexpr std::string_view op_flags[] = {"OP_ADD", "OP_MUL", "OP_MIN",    "OP_MAX",   "OP_AND",
                                         "OP_OR",  "OP_XOR", "OP_ARGMIN", "OP_ARGMAX"};

bool is_float(Type type) { return info(type).kind == TypeKind::floating_point; }

bool holds_merits(Op op) { return op == Op::min || op == Op::max; }

// WGSL for the widened number `x` as a `to`, or nothing if that would need a rule for cutting it.
std::string converted(std::string x, Type from, Type to) {
  if (from == to) return x;
  if (size_of(from) > size_of(to) || (is_float(from) && !is_float(to))) return {};
  if (size_of(to) == 4) return cat(name(to), "(", x, ")");
  if (from == u32 || from == i32) {
    const Type wide = from == u32 ? u64 : i64;
    x = cat(name(wide), "_from_", name(from), "(", x, ")");
    from = wide;
  }
  return to == f64 ? cat("f64_from_", name(from), "(", x, ")") : x;
}

void add_built_in(Algebra& algebra, Type stored, Op op) {
  const Type type = widened(stored);
  const bool wide = size_of(type) == 8;
  const bool indexed = op == Op::argmin || op == Op::argmax;
  const TypeKind kind = info(type).kind;
  // Only comparisons care for the sign, so the other kernels serve both kinds of integer.
  const bool compares = indexed || holds_merits(op);
  const std::string number = wide ? "vec2u" : "u32";
  const WgslLayout layout =
      *wgsl_layout(indexed ? cat("struct { number: ", number, ", index: u32 }") : number);
  for (const std::string_view flag : op_flags)
    algebra.shader.flag(cat(flag), flag == op_flags[static_cast<int>(op)]);
  algebra.shader.flag("WIDE", wide)
      .flag("SIGNED", compares && kind == TypeKind::signed_integer)
      .flag("FLOAT", kind == TypeKind::floating_point);
  if (holds_merits(op)) {
    algebra.shader.include("value/extremes.wgsl")
        .text(cat("alias Value = ", number, ";\n", wgsl_codec(layout, "Value", "number")));
  } else {
    algebra.shader.include("value/operators.wgsl").text(wgsl_codec(layout, "Value", "value"));
  }
  algebra.value_bytes = layout.stride();
  algebra.stored_bytes = size_of(type);
  algebra.stores_sums = !indexed;
  algebra.rounds = is_float(type) && op == Op::add;
  algebra.compares = compares;
  algebra.may_round = is_float(type) && !compares;
  // Only f32 is cheap enough to scan at the speed of memory. A sum of other floats repeats in any
  // fixed order.
  if (compares || stored != f32) algebra.reduces_by = indexed && !wide ? "extreme" : "unordered";
}

} // namespace

Result<Algebra> Algebra::create(Type type, Op op, const std::optional<Monoid>& monoid,
                                const Transform& transform, const SnippetScope& scope,
                                bool segmented) {
  Algebra algebra;
  UserCode user{scope};
  if (monoid) {
    algebra.value_bytes =
        user.add_type("monoid.type", monoid->type, "Value", "value", max_value_bytes);
    if (algebra.value_bytes < 4) {
      user.refuse("monoid.type", cat("cannot be ", monoid->type,
                                     "; use a type of 32 bits, and name this in transform.input"));
    }
    algebra.stored_bytes = algebra.value_bytes;
    user.add_function("monoid.identity", "identity", {}, "Value", monoid->identity);
    user.add_function("monoid.combine", "combine", {{"a", "Value"}, {"b", "Value"}}, "Value",
                      monoid->combine);
  } else {
    if (is_float(type) && op >= Op::bit_and && op <= Op::bit_xor) {
      return Error{ErrorCode::invalid_argument,
                   cat("op: and, or and xor need an integer type, not ", name(type))};
    }
    add_built_in(algebra, type, op);
  }

  // From a stored element's words to a Value.
  std::string value = monoid ? "value_unpack(words)" : "lift(number_unpack(words), index)";
  if (!transform.body.empty() || !transform.input.empty() || (!monoid && widened(type) != type)) {
    const std::string& input = transform.input;
    const bool is_value = monoid && input.empty();
    if (!monoid) user.add_number(widened(type), "Operand", "operand");
    if (!is_value) algebra.stored_bytes = user.add_element("transform.input", input, type);
    value = is_value ? value : "stored_unpack(words)";
    const auto number = input.empty() ? type : number_named(input, scope.declarations);
    if (!monoid && number && transform.body.empty()) {
      value = converted(value, widened(*number), widened(type));
      if (value.empty()) {
        return Error{ErrorCode::invalid_argument,
                     cat("transform.input: a result of type ", name(widened(type)), " cannot hold ",
                         name(*number), " elements; choose another, or convert in transform.body")};
      }
      if (size_of(type) == 8) algebra.shader.include("value/conversions.wgsl");
    } else {
      user.add_function("transform.body", "transform",
                        {{"x", is_value ? "Value" : "Stored"}, {"i", "u32"}},
                        monoid ? "Value" : "Operand", transform.body);
      value = cat("transform(", value, ", index)");
    }
    if (!monoid) value = cat("lift(number_unpack(operand_pack(", value, ")), index)");
    algebra.stores_sums = false;
  }
  if (!user.status()) return user.status().error();
  algebra.segmented = segmented;
  algebra.stores_sums = algebra.stores_sums && !segmented;
  // Lanes exchange merits as they are.
  const std::string_view codec = holds_merits(op) && !monoid && !segmented ? "number" : "sum";
  algebra.shader.constant("VALUE_WORDS", algebra.value_bytes / 4)
      .constant("SUM_WORDS", algebra.sum_bytes() / 4)
      .flag("SEGMENTED", segmented)
      .flag("HAS_INITIAL", false)
      .include("value/sum.wgsl")
      .text(cat("fn lane_pack(sum: Sum) -> array<u32, SUM_WORDS> { return ", codec,
                "_pack(sum); }\n", "fn lane_unpack(words: array<u32, SUM_WORDS>) -> Sum { return ",
                codec, "_unpack(words); }"))
      .text(cat("fn value_at(words: array<u32, ", ceil_div(algebra.stored_bytes, 4),
                ">, index: u32) -> Value { return ", value, "; }"))
      .merge(user.shader());
  return algebra;
}

const Algebra& word_sum() {
  static const Algebra algebra = *Algebra::create(Type::u32, Op::add);
  return algebra;
}

std::uint32_t workgroup_scan_words(const Target& target, std::uint32_t threads,
                                   std::uint32_t words) {
  return (target.device().subgroups ? threads : threads / 16 * 17) * words;
}

} // namespace upsweep::core
