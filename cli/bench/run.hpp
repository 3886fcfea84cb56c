#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "report.hpp"

namespace upsweep::bench {

/// Every case runs at every count, on every input, in every variant that applies to it.
struct Suite {
  std::vector<const Case*> cases;
  std::vector<std::uint64_t> counts;
  std::vector<Distribution> distributions; ///< If empty, each case's own.
  std::optional<Column> data;              ///< Replaces the counts and the distributions.
  std::string data_name;
  std::vector<Variant> variants;
  Conditions conditions;
};

/// Null if there is none of that name.
const Case* find_case(std::string_view name);

/// Prints each row as it is measured. A row that fails holds its error, and the run goes on.
std::vector<Row> run_suite(Rig& rig, const Suite& suite);

/// Answers each Request line on stdin with a row of JSON, under the suite's conditions and first
/// variant. A line that repeats the one before is only timed again.
void serve(Rig& rig, const Suite& suite);

} // namespace upsweep::bench
