// What src/verify.ts calls. An instance of this module holds one case at a time.

#include "options.hpp"
#include "verify/case.hpp"
#include "writer.hpp"

namespace upsweep::js {
namespace {

verify::Case current;

template <class T> void take(Value value, T& out) {
  if (value != Value{}) out = static_cast<T>(value.number());
}

} // namespace

EXPORT("facts") Handle facts() {
  const verify::Suite defaults;
  const auto name_of = [](const verify::Switch& each) { return Value{each.name}; };
  const Value facts =
      Value::object({{"quick", number(verify::listed_cases(true))},
                     {"listed", number(verify::listed_cases(false))},
                     {"mostLog2", number(verify::Suite::most_log2)},
                     {"switches", Value::array(verify::switches, name_of)},
                     {"suite", Value::object({{"seed", number(defaults.seed)},
                                              {"maxLog2", number(defaults.max_log2)},
                                              {"forms", number(defaults.forms)}})}});
  return facts.handle();
}

EXPORT("make") Handle make(Handle given, Handle which) {
  verify::Suite suite;
  take(Value{given}["seed"], suite.seed);
  take(Value{given}["random"], suite.random);
  take(Value{given}["maxLog2"], suite.max_log2);
  take(Value{given}["forms"], suite.forms);
  take(Value{given}["minLog2"], suite.min_log2);
  current = {};
  current = verify::make_case(suite, static_cast<std::uint32_t>(Value{which}.number()));

  const Writer writer;
  const auto write_piece = [&](const verify::Piece& piece) {
    return Value::object({{"begin", number(piece.begin)}, {"size", number(piece.size)}});
  };
  const Value made = Value::object({
      {"name", Value{current.name}},
      {"setting", number(static_cast<int>(current.setting))},
      {"options", writer.write(verify::options_of(current.setting))},
      {"dirtyScratch", writer.write(current.dirty_scratch)},
      {"largestCount", number(current.largest_count)},
      {"callCount", number(current.calls.size())},
      {"memory", std::span<const std::byte>{current.before}},
      {"pieces", Value::array(current.buffers, write_piece)},
  });
  return made.handle();
}

EXPORT("calls") Handle calls(Handle buffers) {
  const Writer writer{buffers};
  const auto write_call = [&](const verify::Call& call) {
    const Value written = writer.write(call.use);
    written.set("description", Value{call.description});
    return written;
  };
  return Value::array(current.calls, write_call).handle();
}

EXPORT("difference") Handle difference(Handle memory) {
  const std::string bytes = Value{memory}.text();
  return Value{verify::first_difference(current, std::as_bytes(std::span{bytes}))}.handle();
}

} // namespace upsweep::js
