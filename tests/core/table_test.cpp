#include <array>
#include <set>

#include "core/host_arrays.hpp"
#include "planning.hpp"
#include "upsweep/primitives.hpp"

namespace upsweep::test {
namespace {

// The most empty braces that initialise an aggregate: its number of members.
template <class T> constexpr std::size_t member_count() {
  // clang-format off
  return requires { T{{}}; } + requires { T{{}, {}}; } + requires { T{{}, {}, {}}; } +
         requires { T{{}, {}, {}, {}}; } + requires { T{{}, {}, {}, {}, {}}; } +
         requires { T{{}, {}, {}, {}, {}, {}}; } + requires { T{{}, {}, {}, {}, {}, {}, {}}; } +
         requires { T{{}, {}, {}, {}, {}, {}, {}, {}}; } +
         requires { T{{}, {}, {}, {}, {}, {}, {}, {}, {}}; } +
         requires { T{{}, {}, {}, {}, {}, {}, {}, {}, {}, {}}; } +
         requires { T{{}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}}; } +
         requires { T{{}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}}; };
  // clang-format on
}

template <class T>
void expect_every_member(const char* name, const std::vector<table::Field>& fields) {
  std::set<std::size_t> offsets;
  std::set<std::string_view> names;
  for (const table::Field& field : fields) {
    EXPECT_LT(field.offset, sizeof(T)) << name << "." << field.name << " is no member";
    offsets.insert(field.offset);
    names.insert(field.name);
  }
  const std::size_t members = std::is_empty_v<T> ? 0 : member_count<T>();
  EXPECT_EQ((std::array{fields.size(), offsets.size(), names.size()}),
            (std::array{members, members, members}))
      << name;
}

TEST(Tables, HaveOneRowForEveryMember) {
#define EXPECT_COMPLETE(Name, name)                                                                \
  expect_every_member<Name##Descriptor>(#Name "Descriptor",                                        \
                                        table::table_of(Name##Descriptor{}).descriptor);           \
  expect_every_member<Name##Args>(#Name "Args", table::table_of(Name##Descriptor{}).args);
  UPSWEEP_PRIMITIVES(EXPECT_COMPLETE)
}

// Offsets are read in pieces, and must rise from one piece to the next too.
TEST(HostArrays, OffsetsThatFallAreFoundAnywhere) {
  const table::Table table = table::table_of(SegmentedReduceDescriptor{});
  for (const std::uint64_t at : {2U, 8191U, 8192U, 8193U, 20'000U}) {
    std::vector<std::optional<core::HostArray>> arrays(table.arguments.size());
    arrays[table.find("input").value()] = {20'000 * 4};
    arrays[table.find("segments.offsets").value()] = {
        20'001 * 4, [at](std::uint64_t first, std::span<std::uint32_t> words) {
          for (std::uint32_t& word : words) {
            word = first == at ? 0 : static_cast<std::uint32_t>(first);
            ++first;
          }
        }};
    SegmentedReduceArgs args;
    EXPECT_TRUE(refused(core::check_host_arrays(table, &args, arrays),
                        core::cat("offsets[", at, "] is 0, after ", at - 1)));
  }
}

} // namespace
} // namespace upsweep::test
