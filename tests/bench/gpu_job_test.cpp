#include "gpu_job.hpp"

#include <gtest/gtest.h>

#include "../host/support.hpp"

namespace upsweep::bench {
namespace {

using host::test::must;
using host::test::refused;

class GpuJobs : public testing::Test {
protected:
  Devices devices = must(Devices::open({}));
};

TEST_F(GpuJobs, RefuseAWrongResultAfterARightOne) {
  GpuJob job = must(GpuJob::upload(devices, must(parse_request("copy 5000 few offset"))));
  const BoundCall right = must(job.validate({})).call;
  const auto word = must(job.device.buffer(4));
  const Copy copy = must(job.device.context().copy());
  const BoundCall elsewhere =
      must(copy.bind({.input = job.buffers[0], .output = word, .count = 1}));
  EXPECT_TRUE(refused(job.check(elsewhere), "element 0", ErrorCode::device));
  EXPECT_TRUE(job.check(right));
}

TEST_F(GpuJobs, LeaveUnsortedKeysForTheTimedRuns) {
  GpuJob job = must(GpuJob::upload(devices, must(parse_request("sort-keys-u32 100"))));
  must(job.validate({}));
  const auto keys = must(job.device.read<std::uint32_t>(job.buffers[0], 100));
  EXPECT_TRUE(std::ranges::equal(keys, generate(u32, 100, Distribution::uniform).words()));
}

TEST_F(GpuJobs, RefuseACapacityBelowTheCount) {
  const Task task{all_cases().front(), 100, "", {.gpu_count = true, .capacity = 99}};
  EXPECT_TRUE(refused(GpuJob::upload(devices, task), "capacity"));
}

} // namespace
} // namespace upsweep::bench
