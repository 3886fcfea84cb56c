#include "task.hpp"

#include <algorithm>
#include <array>

#include "core/text.hpp"

namespace upsweep::bench {
namespace {

using core::cat;
using core::parse_number;

template <class... Parts> Error refuse(const Parts&... parts) { return {.message = cat(parts...)}; }

template <class Enum>
Result<Enum> parse_name(const char* kind, std::span<const std::string_view> names,
                        std::string_view text) {
  std::string list;
  for (std::size_t i = 0; i < names.size(); ++i) {
    if (names[i] == text) return static_cast<Enum>(i);
    list += cat(i == 0 ? "" : ", ", names[i]);
  }
  return refuse("no ", kind, " is named \"", text, "\"; there are ", list);
}

/// A size is a log2 up to 30, and an exact count above that.
Result<std::size_t> parse_size(std::string_view word) {
  unsigned size = 0;
  if (parse_number(word, size) && size != 30 && size <= max_count) {
    return size < 30 ? std::size_t{1} << size : size;
  }
  return refuse("the size \"", word, "\" is neither a log2 nor a count below 2^30");
}

/// The case of a name, which changes such as ":k=8" may follow.
Result<Case> find_case(std::string_view text) {
  const auto parts = core::split(text, ':');
  const auto listed = std::ranges::find(all_cases(), parts[0], &Case::name);
  if (listed == all_cases().end()) return refuse("no case is named ", parts[0]);
  Case entry = *listed;
  entry.name = text;
  Parameters& p = entry.parameters;
  for (const std::string_view change : std::span{parts}.subspan(1)) {
    const auto sides = core::split(change, '=');
    // A multisplit's bins follow from its bits.
    std::uint32_t* const field = sides[0] == "row_length"            ? &p.row_length
                                 : sides[0] == "k"                   ? &p.k
                                 : sides[0] == "bins" && p.bits == 0 ? &p.bins
                                                                     : nullptr;
    if (field == nullptr || *field == 0)
      return refuse(listed->name, " has no \"", sides[0], "\" to change");
    if (sides.size() != 2 || !parse_number(sides[1], *field) || *field == 0 || *field > max_count)
      return refuse("\"", change, "\" is not NAME=VALUE, with a value from 1 to ", max_count);
  }
  if (p.row_length != 0 && p.k > p.row_length) return refuse(text, ": k is more than a row");
  return entry;
}

/// The case named `word`, or else those that start with it and a dash. An empty word means all.
Status add_cases(const std::string& word, const Selection& selection, std::vector<Case>& cases) {
  if (word.find(':') != std::string::npos) {
    const auto entry = find_case(word);
    if (!entry) return entry.error();
    cases.push_back(*entry);
    return {};
  }
  const bool exact = std::ranges::count(all_cases(), word, &Case::name) != 0;
  const std::size_t before = cases.size();
  std::string names;
  for (const Case& entry : all_cases()) {
    if (!selection.file.empty() && selection.file_type != entry.type) continue;
    names += cat(names.empty() ? "" : ", ", entry.name);
    if (word.empty() || (exact ? entry.name == word : entry.name.starts_with(word + '-'))) {
      cases.push_back(entry);
    }
  }
  if (cases.size() > before) return {};
  return refuse("no case", selection.file.empty() ? "" : cat(" of ", name(selection.file_type)),
                " is named \"", word, "\"; there are ", names);
}

Algorithm algorithm_of(const Variant& variant) {
  return variant.route ? variant.route->algorithm : variant.algorithm;
}

/// Whether the case's descriptor leaves an `algorithm` open. A route reaches more cases than these.
bool takes_algorithm(const Case& entry) {
  using enum Work;
  if (entry.work == scan) return !entry.parameters.hierarchical;
  return entry.work == sort_keys || entry.work == sort_pairs || entry.work == argsort ||
         entry.work == depth_argsort;
}

bool applies(const Variant& variant, const Case& entry) {
  const Algorithm algorithm = algorithm_of(variant);
  if (algorithm == Algorithm::automatic) return true;
  const auto workload = workload_of(entry);
  const bool scans = algorithm == Algorithm::single_pass || algorithm == Algorithm::hierarchical;
  return workload && scans == (workload == Workload::scan || workload == Workload::reduce);
}

Result<std::vector<Variant>> parse_variants(const Selection& selection) {
  std::vector<Variant> variants;
  for (const std::string& text : selection.algorithms) {
    const auto algorithm = parse_name<Algorithm>("algorithm", algorithm_names, text);
    if (!algorithm) return algorithm.error();
    variants.push_back({*algorithm});
  }
  for (const std::string& text : selection.routes) {
    Variant& variant = variants.emplace_back();
    if (text == "default") continue;
    const auto route = parse_route(text);
    if (!route) return route.error();
    variant.route = *route;
  }
  return variants;
}

bool takes_key_bits(const Case& entry) {
  const bool sorts = entry.work == Work::sort_keys || entry.work == Work::sort_pairs;
  return sorts && entry.type == Type::u32 && entry.parameters.bits == 0;
}

/// Adds a case at one size, for each distribution and key width. If none of the variants applies
/// to it, it runs as it does by default.
Status add_tasks(Task task, const Selection& selection, std::vector<Task>& tasks) {
  std::erase_if(task.variants, [&](const Variant& v) {
    const bool is_ignored = v.algorithm != Algorithm::automatic && !takes_algorithm(task.entry);
    return is_ignored || !applies(v, task.entry);
  });
  if (task.variants.empty()) task.variants.emplace_back();
  for (const std::string& text : selection.thresholds) {
    const auto sides = core::split(text, '=');
    Threshold threshold{std::string{sides[0]}};
    if (sides.size() != 2 || !parse_number(sides[1], threshold.value)) {
      return refuse("the threshold \"", text, "\" is not NAME=VALUE");
    }
    for (Variant& variant : task.variants) variant.thresholds.push_back(threshold);
  }
  task.layout = selection.layout;
  if (task.layout.capacity != 0) {
    const auto capacity = parse_size(cat(task.layout.capacity));
    if (!capacity) return capacity.error();
    task.layout.capacity = *capacity;
  }
  auto distributions = selection.distributions;
  if (distributions.empty()) distributions.emplace_back(name(task.entry.distribution));
  auto widths = selection.key_bits;
  if (widths.empty() || !takes_key_bits(task.entry)) widths = {32};
  for (const std::string& text : distributions) {
    const auto distribution = parse_distribution(text);
    if (!distribution) return distribution.error();
    task.entry.distribution = *distribution;
    for (const std::uint32_t bits : widths) tasks.emplace_back(task).key_bits = bits % 32;
  }
  return {};
}

} // namespace

Result<std::vector<Task>> make_tasks(const Selection& selection) {
  std::vector<Case> cases;
  std::vector<std::size_t> counts;
  for (const std::string& word : selection.words) {
    if (word.find_first_of("0123456789") == 0) {
      const auto count = parse_size(word);
      if (!count) return count.error();
      counts.push_back(*count);
    } else if (const Status added = add_cases(word, selection, cases); !added) {
      return added.error();
    }
  }
  if (cases.empty() && !add_cases("", selection, cases)) {
    return refuse(selection.file, ": no case takes ", name(selection.file_type));
  }
  if (!selection.file.empty()) {
    if (!counts.empty()) return refuse("--input has its own size");
    counts = {selection.file_count};
  } else if (counts.empty()) {
    counts = {1U << 10U, 1U << 16U, 1U << 20U, 1U << 24U};
    counts.resize(selection.software ? 2 : 4);
  }

  const auto variants = parse_variants(selection);
  if (!variants) return variants.error();
  for (const Variant& variant : *variants) {
    if (std::ranges::none_of(cases, [&](const Case& entry) { return applies(variant, entry); })) {
      return refuse("none of these cases has the algorithm ", name(algorithm_of(variant)));
    }
  }
  const bool whole_keys = std::ranges::all_of(selection.key_bits, [](auto n) { return n == 32; });
  if (!whole_keys && std::ranges::none_of(cases, takes_key_bits)) {
    return refuse("none of these cases takes --key-bits");
  }

  std::vector<Task> tasks;
  for (const Case& entry : cases) {
    for (const std::size_t count : counts) {
      const Status added =
          add_tasks({entry, count, selection.file, {}, *variants}, selection, tasks);
      if (!added) return added.error();
    }
  }
  return tasks;
}

Result<Task> parse_request(std::string_view line, const Selection& selection) {
  const auto next_word = [&] {
    line = core::trim(line);
    const std::string_view word = line.substr(0, line.find_first_of(" \t"));
    line = core::trim(line.substr(word.size()));
    return word;
  };
  const auto [case_name, digits, input, layout] =
      std::array{next_word(), next_word(), next_word(), next_word()};
  unsigned count = 0;
  if (!parse_number(digits, count) || count == 0 || count > max_count) {
    return refuse("a request is CASE COUNT [INPUT [LAYOUT [FILE]]], with a count from 1 to ",
                  max_count);
  }
  const auto entry = find_case(case_name);
  if (!entry) return entry.error();

  Selection own = selection;
  if (!input.empty() && line.empty()) own.distributions = {std::string{input}};
  if (layout == "offset") {
    own.layout.offset = 1;
  } else if (layout == "gpu-count") {
    own.layout.gpu_count = true;
  } else if (!layout.empty() && layout != "plain") {
    return refuse("a layout is plain, offset or gpu-count, not ", layout);
  }
  const auto variants = parse_variants(own);
  if (!variants) return variants.error();
  std::vector<Task> tasks;
  const Status added = add_tasks({*entry, count, std::string{line}, {}, *variants}, own, tasks);
  if (!added) return added.error();
  tasks.front().variants.resize(1);
  return tasks.front();
}

Status check_file(const Task& task, Type type, std::size_t count) {
  if (type == task.entry.type && count == task.count) return {};
  return refuse(task.file, ": it holds ", count, " ", name(type), ", not ", task.count, " ",
                name(task.entry.type));
}

ContextOptions context_options(const Case& entry, const Variant& variant, ContextOptions options) {
  options.thresholds = variant.thresholds;
  options.testing.exact_ranking = entry.parameters.portable;
  if (const auto workload = workload_of(entry); variant.route && workload) {
    options.routes.emplace_back(*variant.route).workload = *workload;
  }
  return options;
}

std::optional<Workload> workload_of(const Case& entry) {
  using enum Work;
  const bool wide = size_of(entry.type) == 8;
  switch (entry.work) {
  case copy:
  case histogram:
  case median:
  case search:
  case merge:
  case merge_sort:
  case scatter_add:
  case scatter_max:
  case weighted_histogram:
  case masked_top_k:
  case top_k: return std::nullopt;
  case reduce:
  case maximum:
  case argmax: return Workload::reduce;
  case sort_keys:
  case multisplit:
  case segmented_sort: return wide ? Workload::sort_wide : Workload::sort_keys;
  case sort_pairs:
  case argsort:
  case depth_argsort:
  case permutation: return wide ? Workload::sort_wide : Workload::sort_pairs;
  default: return Workload::scan;
  }
}

Result<Distribution> parse_distribution(std::string_view text) {
  return parse_name<Distribution>("distribution", distribution_names, text);
}

Result<Route> parse_route(std::string_view text) {
  const auto fields = core::split(text, ',');
  const auto algorithm = parse_name<Algorithm>("algorithm", algorithm_names, fields[0]);
  if (!algorithm) return algorithm.error();
  const std::string_view ranking = fields.size() > 3 ? fields[3] : "atomic";
  Route route{.algorithm = *algorithm, .exact_ranking = ranking == "exact"};
  const auto number = [&](std::size_t i, unsigned& field) {
    return i >= fields.size() || parse_number(fields[i], field);
  };
  if (*algorithm != Algorithm::automatic && fields.size() <= 7 &&
      (route.exact_ranking || ranking == "atomic") && number(1, route.threads) &&
      number(2, route.items) && number(4, route.window) && number(5, route.spins) &&
      number(6, route.look_ahead)) {
    return route;
  }
  return refuse("the route \"", text, "\" is not \"default\" or ",
                "ALGORITHM,THREADS,ITEMS,exact|atomic,WINDOW,SPINS,LOOK_AHEAD");
}

std::string format_route(const Route& route) {
  return cat(name(route.algorithm), ",", route.threads, ",", route.items,
             route.exact_ranking ? ",exact," : ",atomic,", route.window, ",", route.spins, ",",
             route.look_ahead);
}

std::string format_thresholds(std::span<const Threshold> thresholds) {
  std::string text;
  for (const auto& [name, value] : thresholds)
    text += cat(text.empty() ? "" : ",", name, "=", value);
  return text;
}

} // namespace upsweep::bench
