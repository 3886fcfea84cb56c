// Writes the TypeScript declarations of every descriptor and Args. ../declarations.js runs it.

#include <algorithm>

#include "core/text.hpp"
#include "names.hpp"
#include "options.hpp"
#include "upsweep/primitives.hpp"
#include "upsweep/workgroup.hpp"
#include "value.hpp"

namespace upsweep::js {
namespace {

using core::cat;

std::string source = "import type * as T from \"./types.js\";\n";
/// The union of two shapes that Segments is in TypeScript is in types.ts.
std::vector<std::string_view> declared{"Segments"};

/// True the first time.
bool is_new(std::string_view name) {
  if (std::ranges::count(declared, name) != 0) return false;
  declared.push_back(name);
  return true;
}

std::string type_of(table::Ref value);

void declare(std::string_view name, const std::vector<table::Member>& members) {
  std::string body;
  for (const auto& [member, value, required] : members)
    body += cat("  ", camel_case(member), required ? ": " : "?: ", type_of(value), ";\n");
  source += members.empty() ? cat("export type ", name, " = Record<string, never>;\n")
                            : cat("export interface ", name, " {\n", body, "}\n");
}

/// Declares the types that it names.
std::string type_of(table::Ref value) {
  const auto& [address, shape] = value;
  switch (shape->kind) {
    using enum table::Kind;
  case flag: return "boolean";
  case uint32:
  case real: return "number";
  case uint64:
  case bound: return "number | bigint";
  case text: return "string";
  case view: return "T.View";
  case output_count: return "T.GpuCount";
  case count: return "T.Count";
  case payload: return "T.Payload";
  case scalar: return "T.Scalar";
  case choice: {
    const auto [name, values] = shape->choice();
    if (is_new(name)) {
      source += cat("export type ", name, " =");
      for (const std::string_view spelling : values) source += cat(" | \"", spelling, "\"");
      source += ";\n";
    }
    return std::string{name};
  }
  case record: {
    const auto [name, members] = shape->record(address);
    if (is_new(name)) declare(name, members);
    return cat("T.", name);
  }
  case optional:
  case list: break;
  }
  shape->resize(address, 1);
  const table::Ref item = shape->at(address, 0);
  if (shape->kind == table::Kind::optional) return type_of(item);
  return cat(item.shape->kind == table::Kind::bound ? "ArrayLike<" : "Array<", type_of(item), ">");
}

/// Returns its line in `Primitives`.
template <class Descriptor> std::string declare_primitive(const char* type, const char* name) {
  Descriptor descriptor;
  typename Descriptor::Args args;
  const table::Table fields = table::table_of(descriptor);
  declare(cat(type, "Descriptor"), table::members(fields.descriptor, &descriptor));
  declare(cat(type, "Args"), table::members(fields.args, &args));
  return cat("  ", camel_case(name), ": T.Factory<", type, "Descriptor, ", type, "Args>;\n");
}

} // namespace

/// The address of the text, which ends with a zero.
EXPORT("declarations") const char* declarations() {
  std::string primitives;
#define DECLARE(Name, name) primitives += declare_primitive<Name##Descriptor>(#Name, #name);
  UPSWEEP_PRIMITIVES(DECLARE)
  WorkgroupDescriptor workgroup;
  type_of(table::Ref::to(workgroup));
  ContextOptions options;
  type_of(table::Ref::to(options));
  source += cat("export interface Primitives {\n", primitives, "}\n");
  return source.c_str();
}

} // namespace upsweep::js
