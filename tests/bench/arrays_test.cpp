#include "arrays.hpp"

#include <gtest/gtest.h>

#include "../host/support.hpp"
#include "data/checks.hpp"
#include "data/inputs.hpp"

namespace upsweep::bench {
namespace {

using host::test::must;

TEST(Arrays, TellARememberedResultFromAnyOther) {
  const host::Device device = host::test::shared_device();
  const Column input = generate(u32, 5000, Distribution::uniform);
  Arrays arrays{device, input.count(), {.offset = 3}};
  const CopyArgs args{arrays.input(input), arrays.output(u32), arrays.count()};
  const BoundCall copy = must(must(device.context().copy()).bind(args));
  must(device.submit(copy));
  EXPECT_FALSE(arrays.same_as_remembered());
  must(arrays.remember());

  must(arrays.reset());
  EXPECT_FALSE(arrays.same_as_remembered()) << "a call that writes nothing must not pass";
  must(device.submit(copy));
  EXPECT_TRUE(arrays.same_as_remembered());
  must(device.write(args.output, std::vector{~input.as<std::uint32_t>()[0]}));
  EXPECT_FALSE(arrays.same_as_remembered());
}

TEST(Arrays, BringBackWhatACallOverwrote) {
  const host::Device device = host::test::shared_device();
  const Column input = generate(u64, 100, Distribution::uniform);
  Arrays arrays{device, input.count(), {.offset = 1, .gpu_count = true, .capacity = 300}};
  must(device.write(arrays.in_place(input), zeros(u64, input.count()).bytes()));
  EXPECT_FALSE(check_copy(input, must(arrays.download())[0]));
  must(arrays.reset());
  EXPECT_TRUE(check_copy(input, must(arrays.download())[0]));
}

TEST(Arrays, RefuseACapacityBelowTheCount) {
  const Arrays arrays{host::test::shared_device(), 100, {.gpu_count = true, .capacity = 99}};
  EXPECT_TRUE(host::test::refused(arrays.status(), "capacity"));
}

} // namespace
} // namespace upsweep::bench
