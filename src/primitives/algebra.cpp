#include "primitives/algebra.hpp"

namespace upsweep::core {
namespace {

constexpr std::uint32_t max_value_bytes = 64;

// Indexed by Op.
constexpr std::string_view op_flags[] = {"OP_ADD", "OP_MUL", "OP_MIN",    "OP_MAX",   "OP_AND",
                                         "OP_OR",  "OP_XOR", "OP_ARGMIN", "OP_ARGMAX"};

Status check_built_in(Type type, Op op) {
  if (type == Type::f64) {
    return Error{ErrorCode::unsupported,
                 "type: WebGPU has no f64 arithmetic; convert to f32, or to i64 fixed point"};
  }
  if (size_of(type) < 4) {
    return Error{ErrorCode::unsupported,
                 cat("type: scans and reductions take numbers of 32 or 64 bits, not ", name(type),
                     "; widen the elements to u32, i32 or f32")};
  }
  if (type == Type::f32 && op >= Op::bit_and && op <= Op::bit_xor) {
    return Error{ErrorCode::invalid_argument, "op: and, or and xor need an integer type, not f32"};
  }
  return {};
}

void add_built_in(Algebra& algebra, Type type, Op op) {
  const bool wide = size_of(type) == 8;
  const bool indexed = op == Op::argmin || op == Op::argmax;
  const TypeKind kind = info(type).kind;
  // Only comparisons care for the sign, so the other kernels serve both kinds of integer.
  const bool compares = indexed || op == Op::min || op == Op::max;
  const std::string number = wide ? "vec2u" : "u32";
  const WgslLayout layout =
      *wgsl_layout(indexed ? cat("struct { number: ", number, ", index: u32 }") : number);
  for (const std::string_view flag : op_flags)
    algebra.shader.flag(cat(flag), flag == op_flags[static_cast<int>(op)]);
  algebra.shader.flag("WIDE", wide)
      .flag("SIGNED", compares && kind == TypeKind::signed_integer)
      .flag("FLOAT", kind == TypeKind::floating_point)
      .include("value/operators.wgsl")
      .text(wgsl_codec(layout, "Value", "value"));
  algebra.value_bytes = layout.stride();
  algebra.stored_bytes = size_of(type);
  algebra.stores_sums = !indexed;
  if (indexed || kind != TypeKind::floating_point)
    algebra.reduces_by = indexed && !wide ? "extreme" : "unordered";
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
    algebra.stored_bytes = algebra.value_bytes;
    user.add_function("monoid.identity", "identity", {}, "Value", monoid->identity);
    user.add_function("monoid.combine", "combine", {{"a", "Value"}, {"b", "Value"}}, "Value",
                      monoid->combine);
  } else {
    if (const Status valid = check_built_in(type, op); !valid) return valid.error();
    add_built_in(algebra, type, op);
  }

  // From a stored element's words to a Value.
  std::string value = monoid ? "value_unpack(words)" : "lift(number_unpack(words), index)";
  if (!transform.body.empty() || !transform.input.empty()) {
    const std::string_view result = monoid ? "Value" : "Operand";
    const bool converts = !transform.input.empty();
    if (!monoid) user.add_number(type, result, "operand");
    if (converts)
      algebra.stored_bytes = user.add_type("transform.input", transform.input, "Stored", "stored");
    user.add_function("transform.body", "transform",
                      {{"x", converts ? "Stored" : result}, {"i", "u32"}}, result, transform.body);
    value = cat("transform(",
                converts ? "stored"
                : monoid ? "value"
                         : "operand",
                "_unpack(words), index)");
    if (!monoid) value = cat("lift(number_unpack(operand_pack(", value, ")), index)");
    algebra.stores_sums = false;
  }
  if (!user.status()) return user.status().error();
  algebra.segmented = segmented;
  algebra.stores_sums = algebra.stores_sums && !segmented;
  algebra.shader.constant("VALUE_WORDS", algebra.value_bytes / 4)
      .constant("SUM_WORDS", algebra.sum_bytes() / 4)
      .flag("SEGMENTED", segmented)
      .flag("HAS_INITIAL", false)
      .include("value/sum.wgsl")
      .text(cat("fn value_at(words: array<u32, ", algebra.stored_bytes / 4,
                ">, index: u32) -> Value { return ", value, "; }"))
      .merge(user.shader());
  return algebra;
}

void add_stored_type(UserCode& user, std::string_view argument, std::string_view input, Type type) {
  if (input.empty() && size_of(type) < 4) {
    user.refuse(argument, cat("a snippet takes numbers of 32 or 64 bits, not ", name(type),
                              "; widen the elements to u32, i32 or f32"));
  }
  if (input.empty()) {
    user.add_number(type, "Stored", "stored");
  } else {
    user.add_type(argument, input, "Stored", "stored");
  }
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
