#include "writer.hpp"

#include <ranges>

#include "names.hpp"

namespace upsweep::js {
namespace {

Value write_bound(const Bound& bound) { return Value::sum(bound.nearest, bound.rest); }
Value write_size(std::uint64_t size) { return size == whole ? Value{} : write_bound(size); }

} // namespace

Value Writer::write(const std::vector<table::Member>& members) const {
  const Value object = Value::object({});
  for (const table::Member& member : members)
    object.set(Value{camel_case(member.name)}, write(member.value));
  return object;
}

Value Writer::write(const verify::AnyUse& any) const {
  const auto write_use = [&](const auto& use) {
    const table::Table fields = table::table_of(use.descriptor);
    return Value::object({{"primitive", Value{camel_case(verify::primitive_names[any.index()])}},
                          {"descriptor", write(table::members(fields.descriptor, &use.descriptor))},
                          {"args", write(table::members(fields.args, &use.args))}});
  };
  return std::visit(write_use, any);
}

Value Writer::write_view(const View& view, std::initializer_list<Value::Member> more) const {
  if (!view) return {};
  const Value object = Value::object(more);
  object.set("buffer", buffers_[number(verify::buffer_index(view.buffer))]);
  object.set("offset", number(view.offset));
  return object;
}

Value Writer::write(table::Ref given) const {
  const auto& [address, shape] = given;
  switch (shape->kind) {
    using enum table::Kind;
  case flag: return Value::boolean(given.as<bool>());
  case uint32: return number(given.as<std::uint32_t>());
  case uint64: return write_bound(given.as<std::uint64_t>());
  case real: return given.as<double>();
  case bound: return write_bound(given.as<Bound>());
  case text: return Value{given.as<std::string>()};
  case view: {
    const View& it = given.as<View>();
    return write_view(it, {{"size", write_size(it.size)}, {"stride", number(it.stride)}});
  }
  case output_count: return write_view(given.as<View>(), {});
  case count: {
    const Count& it = given.as<Count>();
    const Value capacity = write_size(it.capacity);
    return it.gpu ? write_view(*it.gpu, {{"capacity", capacity}}) : capacity;
  }
  case payload: return number(given.as<Payload>().bytes);
  case scalar: {
    const Scalar& it = given.as<Scalar>();
    return it.bytes.empty() ? write(it.view) : Value{std::span{it.bytes}};
  }
  case choice: return shape->choice().values[given.as<std::uint8_t>()];
  case record: return write(shape->record(address).members);
  case optional: return shape->size(address) == 0 ? Value{} : write(shape->at(address, 0));
  case list: break;
  }
  return Value::array(std::views::iota(std::size_t{0}, shape->size(address)),
                      [&](std::size_t index) { return write(shape->at(address, index)); });
}

} // namespace upsweep::js
