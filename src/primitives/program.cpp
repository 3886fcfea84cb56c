// Joins each primitive's table and its implementation into a Program.

#include <algorithm>

#include "primitives/implementation.hpp"

namespace upsweep {
namespace core {
namespace {

Status check_enums(const std::string& prefix, const std::vector<table::Member>& members) {
  for (const table::Member& member : members) {
    const auto& [address, shape] = member.value;
    const std::string path = cat(prefix, member.name);
    Status valid;
    if (shape->choice != nullptr) {
      const auto [type, values] = shape->choice();
      const char* article = type.find_first_of("AEIOU") == 0 ? "an " : "a ";
      if (member.value.as<std::uint8_t>() >= values.size())
        valid = Error{ErrorCode::invalid_argument, cat(path, ": is not ", article, type)};
    }
    if (shape->record != nullptr) valid = check_enums(path + ".", shape->record(address).members);
    for (std::size_t i = 0; valid && shape->at != nullptr && i < shape->size(address); ++i)
      valid = check_enums(path, {{"", shape->at(address, i)}});
    if (!valid) return valid;
  }
  return {};
}

void plan_call(Planner& planner, const table::Table& table, const Implementation& implementation,
               const void* args) {
  const CheckedCall call{planner, table, args};
  if (planner.ok()) implementation.plan(planner, args, call);
}

// Scratch stands in for the snippets' uniforms and buffers.
void plan_snippets(Planner& planner, const table::Table& table, const Shader& snippets) {
  using Piece = Shader::Piece;
  if (std::ranges::count(snippets.pieces(), Piece::Kind::snippet, &Piece::kind) == 0) return;
  UserCode::Inputs inputs;
  for (const table::Argument& argument : table.arguments) {
    if (!argument.name.starts_with("wgsl.") || argument.presence == table::Presence::unused)
      continue;
    (argument.item ? inputs.buffers.emplace_back() : inputs.uniforms) =
        planner.scratch(argument.element.bytes, 1);
  }
  Launch launch{"kernels/snippets", least_threads};
  inputs.attach(launch.with(snippets));
  planner.require_storage_buffers(launch, 2); // No kernel that reads an input has fewer of its own.
  planner.dispatch("check", std::move(launch), {{1}});
}

template <class Args> class TabledProgram final : public Program<Args> {
public:
  TabledProgram(table::Table&& table, Implementation&& implementation)
      : table_(std::move(table)), implementation_(std::move(implementation)) {}

  void plan(Planner& planner, const Args& args) const override {
    plan_call(planner, table_, implementation_, &args);
  }
  void plan_check(Planner& planner) const override {
    plan_snippets(planner, table_, implementation_.snippets);
  }

private:
  table::Table table_;
  Implementation implementation_;
};

} // namespace
} // namespace core

template <class Descriptor>
ProgramResult<typename Descriptor::Args> make_program(const core::Target& target,
                                                      const Descriptor& descriptor) {
  if (!target.status()) return target.status().error();
  table::Table table = table::table_of(descriptor);
  const Status valid = core::check_enums("", table::members(table.descriptor, &descriptor));
  if (!valid) return valid.error();
  auto implementation = core::implement(descriptor);
  if (!implementation) return implementation.error();
  return {std::make_shared<const core::TabledProgram<typename Descriptor::Args>>(
      std::move(table), std::move(*implementation))};
}

#define INSTANTIATE(Name, name)                                                                    \
  template ProgramResult<Name##Args> make_program(const core::Target&, const Name##Descriptor&);
UPSWEEP_PRIMITIVES(INSTANTIATE)

} // namespace upsweep
