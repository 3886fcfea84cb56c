#include "gpu/sort_case.hpp"

#include <algorithm>

#include "support/guarded.hpp"
#include "support/inputs.hpp"

namespace upsweep::test {
namespace {

// `rest`, with its first elements replaced by those of `source` in the given order.
Bytes reordered(const Bytes& source, std::size_t size, const std::vector<std::uint32_t>& order,
                Bytes rest) {
  for (std::size_t i = 0; i < order.size(); ++i) {
    std::copy_n(&source[order[i] * size], size, &rest[i * size]);
  }
  return rest;
}

// One array on its way through the sort.
struct Stream {
  Bytes contents;
  std::size_t size;
  Guarded in;
  std::optional<Guarded> out;

  Stream(Bytes bytes, std::uint32_t element_size, const SortCase& test, bool separate_output)
      : contents(std::move(bytes)), size(element_size), in(contents, test.shift * element_size) {
    if (separate_output) out = Guarded::poisoned(contents.size(), test.shift * element_size);
  }

  View output() const { return out ? out->view() : View{}; }

  void check(const std::vector<std::uint32_t>& order, bool is_written) const {
    const bool in_place = is_written && !out;
    EXPECT_TRUE(same(in.bytes(), in_place ? reordered(contents, size, order, contents) : contents));
    if (!out) return;
    EXPECT_TRUE(
        same(out->bytes(), reordered(contents, size, order, Bytes(contents.size(), poison))));
  }
};

} // namespace

std::vector<std::uint32_t> expected_order(const SortCase& test, std::size_t count) {
  std::vector<std::uint32_t> order = iota(count);
  verify::sort_by_keys(order, test.keys, test.descriptor.key, test.descriptor.order, test.bits);
  return order;
}

void check_sort(const Context& context, const SortCase& test) {
  const SortDescriptor& d = test.descriptor;
  const auto capacity = static_cast<std::uint32_t>(test.keys.size());
  const std::uint32_t given = test.gpu_count.value_or(capacity);
  SCOPED_TRACE(testing::Message() << given << " of " << capacity << " " << name(d.key) << " keys, "
                                  << d.value.bytes << "-byte values, " << name(d.algorithm)
                                  << (test.in_place ? ", in place" : ""));
  const bool writes_keys = d.output != SortOutput::indices;
  const Stream keys{pack_keys(d.key, test.keys), size_of(d.key), test,
                    writes_keys && !test.in_place};
  const Stream values{
      to_bytes(random_integers<std::uint32_t>(std::size_t{capacity} * d.value.bytes / 4)),
      d.value.bytes, test, !test.in_place};
  const Guarded indices =
      Guarded::poisoned(d.output == SortOutput::keys ? 0 : capacity * 4, test.shift * 4);
  const TestCount count{given, test.gpu_count ? std::optional{capacity} : std::nullopt};

  SortArgs args{.keys = keys.in, .count = count, .output_keys = keys.output(), .bits = test.bits};
  if (d.value.bytes != 0) {
    args.values = values.in;
    args.output_values = values.output();
  }
  if (d.output != SortOutput::keys) args.output_indices = indices;
  run(context.sort(d), args);

  const auto order = expected_order(test, std::min(given, capacity));
  keys.check(order, writes_keys);
  if (d.value.bytes != 0) values.check(order, true);
  if (args.output_indices) {
    EXPECT_TRUE(same(indices.read<std::uint32_t>(order.size()), order));
  }
}

} // namespace upsweep::test
