// Every legal variant of the sort's pass is valid WGSL, and every bound of the policy is safe.

#include <algorithm>
#include <numeric>

#include "core/planning.hpp"
#include "gpu/sort_case.hpp"
#include "sort/pass.hpp"
#include "support/guarded.hpp"
#include "support/inputs.hpp"
#include "webgpu/runtime.hpp"

namespace upsweep::test {
namespace {

void plan_variant(core::Planner& planner, const core::Movement& movement,
                  const core::Strategy& strategy, const core::KeyOrder& key) {
  const auto array = [&](std::uint32_t bytes, bool wanted = true) {
    return wanted ? planner.scratch(bytes, 1) : core::Array{};
  };
  const std::uint32_t value_bytes = movement.payload == "wide" ? 12 : 4;
  const core::Pass pass{
      movement,
      strategy,
      key,
      {array(size_of(key.type)), array(size_of(key.type), movement.keys != "dropped")},
      {array(value_bytes, movement.payload == "word" || movement.payload == "wide"),
       array(value_bytes, movement.payload != "none")},
      array(4),
      array(8, strategy.span == "listed"),
      array(16, strategy.schedule == "chosen")};
  const Route route{
      Workload::sort_keys, 30, Algorithm::onesweep, 128, 2, strategy.rank == "exact", 2, 2, 1};
  core::plan_pass(planner, "pass", {route, 7}, pass, {{1}});
}

// Only as far as a shader module, since a driver would take minutes. `tint` gets them too.
Status validate(const std::string& wgsl) {
  if (const auto save = base_options().testing.on_kernel) save(wgsl);
  webgpu::ErrorScope scope{device().instance(), device().handle()};
  WGPUShaderSourceWGSL source{{nullptr, WGPUSType_ShaderSourceWGSL}, webgpu::string_view(wgsl)};
  const WGPUShaderModuleDescriptor descriptor{&source.chain};
  const webgpu::Handle module{wgpuDeviceCreateShaderModule(device().handle(), &descriptor)};
  return scope.finish();
}

TEST(PassVariants, AllLegalOnesCompile) {
  const core::KeyOrder keys[] = {
      core::whole_key(u32), core::whole_key(f32), {f32, Order::ascending, {0, 9}},
      core::whole_key(i64), core::whole_key(f64), core::whole_key(f16),
      core::whole_key(i8)};
  std::size_t turn = 0;
  for (const core::Movement& movement : core::movements) {
    for (const core::Strategy& strategy : core::strategies) {
      SCOPED_TRACE(core::cat(movement.token, " ", movement.keys, " ", movement.payload,
                             " by strategy ", &strategy - core::strategies));
      // The kinds of key, and subgroups or none, take turns. Each movement starts at another kind,
      // or a strategy would always meet the same one.
      const std::size_t kinds = movement.token == "key" ? 1 : movement.token == "packed" ? 3 : 7;
      const Target target{{.subgroups = defaults().subgroups() && ++turn % 4 != 0,
                           .needs_enable_subgroups = webgpu::needs_enable_subgroups},
                          {}};
      const auto planned = plan(target, [&](core::Planner& planner) {
        plan_variant(planner, movement, strategy,
                     keys[(turn + 2 * (&movement - core::movements)) % kinds]);
      });
      if (core::is_legal(movement, strategy)) {
        ok(validate(ok(planned).dispatches.at(0).kernel->source));
      } else {
        EXPECT_TRUE(refused(planned, "not a legal one"));
      }
    }
  }
}

class PolicyBounds : public testing::TestWithParam<bool> {};

INSTANTIATE_TEST_SUITE_P(, PolicyBounds, testing::Bool());

TEST_P(PolicyBounds, GiveRightResults) {
  using Words = std::vector<std::uint32_t>;
  ContextOptions options = base_options();
  options.routes = {
      {Workload::sort_pairs, 30, Algorithm::hybrid, 256, 4, device().facts().software}};
  for (const core::Tunable& tunable : core::tunables())
    options.thresholds.push_back(
        {core::cat(tunable.name), GetParam() ? tunable.most : tunable.least});
  const Context context = make_context(options);
  constexpr std::uint32_t n = 40'001;
  check_sort(context, {{.value = u32}, random_bits(n, 0xffffffff), true});
  check_sort(context, {{}, random_bits(n / 4, 0xffffffff), true, {}, 0, 9000});

  const Words input = random_integers<std::uint32_t>(n, 0xfff);
  const Guarded in{input}, out = Guarded::poisoned(n * 4);
  Words expected(4096);
  for (const std::uint32_t x : input) ++expected[x];
  run(context.histogram({u32}), {in, out, n, {4096, 0, 4096}});
  EXPECT_TRUE(same(out.read<std::uint32_t>(4096), expected));

  for (const std::uint32_t row : {7U, 3000U}) {
    expected = input;
    for (std::uint32_t first = 0; first < n; first += row)
      std::sort(expected.begin() + first, expected.begin() + std::min(first + row, n));
    run(context.segmented_sort({}), {in, {}, n, {.row_length = row}, out});
    EXPECT_TRUE(same(out.read<std::uint32_t>(), expected));
  }
  std::inclusive_scan(input.begin(), input.end(), expected.begin());
  run(context.scan({}), {in, out, n});
  EXPECT_TRUE(same(out.read<std::uint32_t>(), expected));
}

} // namespace
} // namespace upsweep::test
