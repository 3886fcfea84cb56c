// Nucleus sampling for a batch of a language model's logits. Each row draws a token from the fewest
// likeliest tokens that together have a probability of p.

#include <algorithm>
#include <cmath>
#include <random>
#include <vector>

#include <upsweep/host/device.hpp>

#include "check.hpp"

using namespace upsweep;

constexpr std::uint32_t batch = 8;
constexpr std::uint32_t vocabulary = 8000;
constexpr std::uint32_t n = batch * vocabulary;
constexpr float p = 0.9F;

int main() {
  std::mt19937 random{1};
  std::vector<float> scores(n);
  std::vector<float> numbers(batch);
  std::ranges::generate(scores, [&] { return std::normal_distribution<float>{0, 3}(random); });
  std::ranges::generate(numbers, [&] { return std::uniform_real_distribution<float>{}(random); });

  const auto device = must(host::Device::open());
  const Context& gpu = device.context();
  const auto words = [&](std::uint32_t count) {
    return must(device.buffer(std::uint64_t{count} * 4));
  };
  const auto logits = must(device.upload(scores));
  const auto draws = must(device.upload(numbers));
  const auto order = words(n);
  const auto cdf = words(n);
  const auto masses = words(batch);
  const auto places = words(batch);
  const auto tokens = words(batch);
  const Segments rows{.row_length = vocabulary};

  const auto reading = [](const char* name, const char* type) {
    return SnippetScope{.declarations = "const ROW = " + std::to_string(vocabulary) +
                                        "u; const P = " + std::to_string(p) + ";",
                        .buffers = {{name, type}}};
  };
  const auto rank = must(gpu.segmented_sort(
      {.key = f32, .output = SortOutput::keys_and_indices, .order = Order::descending}));
  // A row's first logit is now its greatest, so no weight overflows.
  const auto accumulate =
      must(gpu.segmented_scan({.type = f32,
                               .transform = {.body = "return exp(x - logit(i - i % ROW));"},
                               .wgsl = reading("logit", "f32")}));
  const auto nucleus_mass = must(gpu.transform(
      {.type = f32, .body = "return P * cdf(i * ROW + ROW - 1u);", .wgsl = reading("cdf", "f32")}));
  const auto drawn_mass = must(gpu.transform({.inputs = {{"draw", f32}, {"last"}},
                                              .type = f32,
                                              .body = "return draw * cdf(last);",
                                              .wgsl = reading("cdf", "f32")}));
  const auto token_at = must(gpu.transform({.inputs = {{"place"}},
                                            .body = "return order(place) % ROW;",
                                            .wgsl = reading("order", "u32")}));
  const auto find = must(must(gpu.segmented_search({.key = f32}))
                             .bind({.keys = cdf,
                                    .count = n,
                                    .segments = rows,
                                    .queries = masses,
                                    .query_count = batch,
                                    .queries_per_segment = 1,
                                    .output = places}));
  const BoundCall step[] = {
      must(rank.bind({.keys = logits, .count = n, .segments = rows, .output_indices = order})),
      must(accumulate.bind({.input = logits,
                            .output = cdf,
                            .count = n,
                            .segments = rows,
                            .wgsl = {.buffers = {logits}}})),
      must(nucleus_mass.bind({.output = masses, .count = batch, .wgsl = {.buffers = {cdf}}})),
      find, // The nucleus's last token.
      must(drawn_mass.bind({.inputs = {draws, places},
                            .output = masses,
                            .count = batch,
                            .wgsl = {.buffers = {cdf}}})),
      find, // The drawn one.
      must(token_at.bind(
          {.inputs = {places}, .output = tokens, .count = batch, .wgsl = {.buffers = {order}}})),
  };
  must(device.submit([&](WGPUCommandEncoder encoder) {
    for (const BoundCall& call : step) call.record(encoder);
  }));

  const auto chosen = must(device.read<std::uint32_t>(tokens, batch));
  for (std::uint32_t row = 0; row < batch; ++row) {
    std::vector<double> weights(vocabulary);
    double total = 0;
    for (std::uint32_t t = 0; t < vocabulary; ++t)
      total += weights[t] = std::exp(double{scores[row * vocabulary + t]});
    const double own = weights[chosen[row]];
    std::ranges::sort(weights, std::greater{});
    double nucleus = 0;
    double before = 0;
    for (const double weight : weights) {
      nucleus += nucleus < p * total ? weight : 0;
      before += weight > own ? weight : 0;
    }
    const double drawn = numbers[row] * nucleus;
    const double rounding = 1e-5 * total;
    check(before - rounding <= drawn && drawn <= before + own + rounding,
          "a row has the wrong token");
    std::printf("row %u: token %u, of probability %.4f\n", row, chosen[row], own / total);
  }
}
