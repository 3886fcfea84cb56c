#include "primitives/program.hpp"

#include <algorithm>

namespace upsweep {
namespace core {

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

namespace {

template <class Args> class TypedProgram final : public Program<Args> {
public:
  explicit TypedProgram(AnyProgram&& program) : program_(std::move(program)) {}

  void plan(Planner& planner, const Args& args) const override { program_.plan(planner, &args); }
  void plan_check(Planner& planner) const override { program_.plan_check(planner); }

private:
  AnyProgram program_;
};

} // namespace

Result<AnyProgram> AnyProgram::create(const Target& target, const Source& source,
                                      const void* descriptor) {
  if (!target.status()) return target.status().error();
  table::Table described = source.table(descriptor);
  const Status valid = check_enums("", table::members(described.descriptor, descriptor));
  if (!valid) return valid.error();
  auto implemented = source.implement(descriptor);
  if (!implemented) return implemented.error();
  return AnyProgram{std::move(described), std::move(*implemented)};
}

void AnyProgram::plan(Planner& planner, const void* args) const {
  const CheckedCall call{planner, table, args};
  if (planner.ok()) implementation.plan(planner, args, call);
}

// Scratch stands in for the snippets' uniforms and buffers.
void AnyProgram::plan_check(Planner& planner) const {
  using Piece = Shader::Piece;
  if (std::ranges::count(implementation.snippets.pieces(), Piece::Kind::snippet, &Piece::kind) == 0)
    return;
  UserCode::Inputs inputs;
  for (const table::Argument& argument : table.arguments) {
    if (!argument.name.starts_with("wgsl.") || argument.presence == table::Presence::unused)
      continue;
    (argument.item ? inputs.buffers.emplace_back() : inputs.uniforms) =
        planner.scratch(argument.element.bytes, 1);
  }
  Launch launch{"kernels/snippets", least_threads};
  inputs.attach(launch.with(implementation.snippets));
  planner.require_storage_buffers(launch, 2); // No kernel that reads an input has fewer of its own.
  planner.dispatch("check", std::move(launch), {{1}});
}

} // namespace core

template <class Descriptor>
ProgramResult<typename Descriptor::Args> make_program(const core::Target& target,
                                                      const Descriptor& descriptor) {
  using core::AnyProgram;
  auto program = AnyProgram::create(target, AnyProgram::source<Descriptor>, &descriptor);
  if (!program) return program.error();
  return {
      std::make_shared<const core::TypedProgram<typename Descriptor::Args>>(std::move(*program))};
}

#define INSTANTIATE(Name, name)                                                                    \
  template ProgramResult<Name##Args> make_program(const core::Target&, const Name##Descriptor&);
UPSWEEP_PRIMITIVES(INSTANTIATE)

} // namespace upsweep
