// What src/verify.ts calls. An instance of this module holds one case at a time.

#include <algorithm>

#include "writer.hpp"

namespace upsweep::js {
namespace {

using Handle = Value::Handle;

verify::Case current;

template <class T> void take(Value value, T& out) {
  if (value != Value{}) out = static_cast<T>(value.number());
}

} // namespace

EXPORT("facts") Handle facts() {
  const Writer writer;
  const verify::Suite defaults;
  const Value facts =
      Value::object({{"quick", writer.write(verify::listed_cases(true))},
                     {"listed", writer.write(verify::listed_cases(false))},
                     {"mostLog2", writer.write(verify::Suite::most_log2)},
                     {"suite", Value::object({{"seed", writer.write(defaults.seed)},
                                              {"maxLog2", writer.write(defaults.max_log2)},
                                              {"forms", writer.write(defaults.forms)}})}});
  return facts.handle();
}

EXPORT("make") Handle make(Handle given, Handle number) {
  verify::Suite suite;
  take(Value{given}["seed"], suite.seed);
  take(Value{given}["random"], suite.random);
  take(Value{given}["maxLog2"], suite.max_log2);
  take(Value{given}["forms"], suite.forms);
  take(Value{given}["minLog2"], suite.min_log2);
  current = {};
  current = verify::make_case(suite, static_cast<std::uint32_t>(Value{number}.number()));

  const Writer writer;
  const auto write_piece = [&](const verify::Piece& piece) {
    return Value::object(
        {{"begin", writer.write(piece.begin)}, {"size", writer.write(piece.size)}});
  };
  const Value made = Value::object({
      {"name", Value{current.name}},
      {"setting", writer.write(static_cast<int>(current.setting))},
      {"options", writer.write(verify::options_of(current.setting))},
      {"dirtyScratch", writer.write(current.dirty_scratch)},
      {"largestCount", writer.write(current.largest_count)},
      {"callCount", writer.write(current.calls.size())},
      {"memory", std::span<const std::byte>{current.before}},
      {"pieces", Value::array(current.buffers, write_piece)},
  });
  return made.handle();
}

EXPORT("calls") Handle calls(Handle buffers) {
  const Writer writer{buffers};
  const auto write_call = [&](const verify::Call& call) {
    std::string name{verify::primitive_names[call.use.index()]};
    std::ranges::replace(name, '-', '_');
    const auto write_use = [&](const auto& use) {
      return Value::object({{"primitive", Value{camel_case(name)}},
                            {"description", Value{call.description}},
                            {"descriptor", writer.write(use.descriptor)},
                            {"args", writer.write(use.args)}});
    };
    return std::visit(write_use, call.use);
  };
  return Value::array(current.calls, write_call).handle();
}

EXPORT("difference") Handle difference(Handle memory) {
  const std::string bytes = Value{memory}.text();
  return Value{verify::first_difference(current, std::as_bytes(std::span{bytes}))}.handle();
}

} // namespace upsweep::js
