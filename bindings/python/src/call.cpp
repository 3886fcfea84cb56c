// Any primitive, with its descriptor and its arguments read from dicts by its table.

#include <algorithm>

#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>

#include "binding.hpp"
#include "core/text.hpp"

namespace upsweep::python {
namespace {

using core::cat;
using table::Kind;

void read(nb::handle given, std::string_view name, table::Ref to);

/// The position of `given` among the names of `choices`.
template <class Choices, class Name = std::identity>
std::size_t choose(nb::handle given, std::string_view what, const Choices& choices,
                   Name name = {}) {
  std::string_view text;
  const auto found =
      nb::try_cast(given, text) ? std::ranges::find(choices, text, name) : choices.end();
  if (found != choices.end()) return static_cast<std::size_t>(found - choices.begin());
  std::string all;
  for (const auto& choice : choices) all += cat(all.empty() ? "" : ", ", std::invoke(name, choice));
  raise({.message = cat(what, " is ", nb::repr(given).c_str(), "; it must be one of ", all)});
}

Bound read_bound(nb::handle given) {
  Bound bound{nb::cast<double>(given)};
  if (nb::isinstance<nb::int_>(given)) {
    bound.rest = nb::cast<double>(given - nb::steal(PyLong_FromDouble(bound.nearest)));
  }
  return bound;
}

void read(nb::handle given, std::string_view name, table::Ref to) try {
  if (given.is_none()) return;
  const table::Shape& shape = *to.shape;
  switch (shape.kind) {
  case Kind::flag: to.as<bool>() = static_cast<bool>(nb::bool_{given}); return;
  case Kind::uint32: to.as<std::uint32_t>() = nb::cast<std::uint32_t>(given); return;
  case Kind::uint64: to.as<std::uint64_t>() = nb::cast<std::uint64_t>(given); return;
  case Kind::real: to.as<double>() = nb::cast<double>(given); return;
  case Kind::bound: to.as<Bound>() = read_bound(given); return;
  case Kind::text: to.as<std::string>() = nb::cast<std::string>(given); return;
  case Kind::count: to.as<Count>() = nb::cast<std::uint64_t>(given); return;
  case Kind::payload: to.as<Payload>() = nb::cast<std::uint32_t>(given); return;
  case Kind::scalar: {
    const auto bytes = nb::cast<nb::bytes>(given);
    const auto* first = static_cast<const std::byte*>(bytes.data());
    to.as<Scalar>().bytes.assign(first, first + bytes.size());
    return;
  }
  case Kind::choice:
    to.as<std::uint8_t>() = static_cast<std::uint8_t>(choose(given, name, shape.choice().values));
    return;
  case Kind::record: read_members(given, shape.record(to.address).members); return;
  case Kind::optional:
    shape.resize(to.address, 1);
    read(given, name, shape.at(to.address, 0));
    return;
  case Kind::list: {
    const auto items = nb::cast<nb::list>(given);
    shape.resize(to.address, items.size());
    for (std::size_t i = 0; i < items.size(); ++i) read(items[i], name, shape.at(to.address, i));
    return;
  }
  default: throw nb::cast_error{}; // Buffers come as inputs and outputs.
  }
} catch (const nb::cast_error&) {
  raise({ErrorCode::unsupported, cat(name, " cannot be ", nb::repr(given).c_str())});
}

template <class Memory> std::vector<host::Named<Memory>> read_arrays(const nb::dict& given) {
  std::vector<host::Named<Memory>> arrays;
  for (const auto [name, array] : given) {
    arrays.push_back({nb::cast<std::string_view>(name), nb::cast<Memory>(array)});
  }
  return arrays;
}

} // namespace

void read_members(nb::handle given, const std::vector<table::Member>& members) {
  for (const auto [key, value] : nb::cast<nb::dict>(given)) {
    const table::Member& member = members[choose(key, "a field", members, &table::Member::name)];
    read(value, member.name, member.value);
  }
}

std::size_t call(SharedDevice& device, std::string_view primitive, const nb::dict& descriptor,
                 const nb::dict& args, const nb::dict& inputs, const nb::dict& outputs) {
  const host::Arrays arrays{read_arrays<host::Input>(inputs), read_arrays<host::Output>(outputs)};
  const std::string key = cat(primitive, nb::repr(descriptor).c_str());
  return with_primitive(primitive, descriptor, args, [&](const auto& described, auto& options) {
    return device.get<std::size_t>([&](const host::Device& d) -> Result<std::size_t> {
      const auto made = device.primitive(key, described);
      return made ? d.run(*made, described, arrays, std::move(options)) : made.error();
    });
  });
}

} // namespace upsweep::python
