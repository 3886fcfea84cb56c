// The workgroup layer for users' own kernels. Each part is composed as a kernel of ours would be,
// from the same files. Then all that it does not need is cut, and its names get a prefix.

#include "upsweep/workgroup.hpp"

#include <algorithm>
#include <bit>
#include <map>

#include "core/declarations.hpp"
#include "primitives/algebra.hpp"
#include "primitives/comparison.hpp"
#include "primitives/key_order.hpp"
#include "primitives/program.hpp"

namespace upsweep {
namespace core {
namespace {

constexpr std::string_view public_prefix = "public_";
constexpr std::string_view own_prefix = "upsweep"; // Of all names that are not public.
constexpr std::uint32_t fewest_threads = 16;       // A row of the scan without subgroups.

using Names = std::map<std::string, std::string, std::less<>>;

Error refusal(std::string message) { return {ErrorCode::invalid_argument, std::move(message)}; }

// Batcher's odd-even merge sort (1968), without the exchanges that reach past `items`.
std::string network_of(std::uint32_t items) {
  std::string exchanges;
  for (std::uint32_t run = 1; run < items; run *= 2) {
    for (std::uint32_t reach = run; reach != 0; reach /= 2) {
      for (std::uint32_t low = 0; low + reach < items; ++low) {
        const bool starts_exchange = ((low & reach) == 0) == (reach == run);
        if (starts_exchange && (low ^ (low + reach)) < 2 * run)
          exchanges += cat("exchange(", low, "u, ", low + reach, "u, has_origins);\n");
      }
    }
  }
  return cat("fn run_network(has_origins: bool) {\n", exchanges, "}");
}

class Module {
public:
  Module(const Target& target, std::uint32_t threads) : target_(target), threads_(threads) {}

  // Where threads stand is found once, and shared by all parts.
  Status add_entry() {
    Names names;
    Status added = add("workgroup", Launch{"workgroup/public/enter", threads_}, names);
    shared_ = std::move(names);
    return added;
  }

  Status add(const WorkgroupScan& scan) {
    if (!scan.monoid && size_of(scan.type) < 4)
      return refusal(cat("type: must have 32 or 64 bits, not ", name(scan.type)));
    const auto algebra = Algebra::create(scan.type, scan.op, scan.monoid, {}, {scan.declarations});
    if (!algebra) return algebra.error();
    std::string value{size_of(scan.type) == 8 ? "vec2u" : name(scan.type)};
    if (scan.op == Op::argmin || scan.op == Op::argmax)
      value = cat("struct { value: ", value, ", index: u32 }");
    UserCode outer{{}};
    if (!scan.monoid) outer.add_type("type", value, "public_Value", "outer");
    Launch launch{"workgroup/public/scan", threads_};
    launch.with(algebra->shader).with(outer.shader()).flag("BUILT_IN", !scan.monoid);
    bytes_ += round_up(
        4 * workgroup_scan_words(target_, threads_, workgroup_words(algebra->sum_bytes())), 16);
    return add(scan.name, std::move(launch));
  }

  Status add(const WorkgroupSort& sort) {
    const std::uint32_t width = 8 * size_of(sort.key);
    const KeyOrder key{sort.key, sort.order, sort.bits.value_or(BitRange{0, width})};
    if (width < 32) return refusal(cat("key: must have 32 or 64 bits, not ", name(sort.key)));
    if (sort.items < 1 || sort.items > 16)
      return refusal(cat("items: is ", sort.items, "; it must be from 1 to 16"));
    if (key.bits.begin > key.bits.end || key.bits.end > width)
      return refusal(cat("bits: must be a range within the key's ", width, " bits"));
    const std::uint32_t field_words = key.bits.end - key.bits.begin <= 32 ? 1 : 2;
    UserCode outer{{}};
    outer.add_number(sort.key, "OuterKey", "outer");
    Launch launch{"workgroup/public/sort", threads_};
    key.attach_for_sorting(launch.with(outer.shader()));
    const bool from_both_ends = sort.items > target_.policy().forward_merge_items;
    add_block_sort(launch, sort.items)
        .choose("workgroup/public/merge", from_both_ends ? "both_ends" : "forward")
        .constant("KEY_SIZE", field_words)
        .flag("WHOLE", key.is_whole())
        .shader.text(network_of(sort.items));
    const std::uint32_t tile = threads_ * sort.items;
    bytes_ += round_up((tile + (sort.items % 2 == 0 ? tile / 32 : 0)) * field_words * 4, 16);
    if (from_both_ends) bytes_ += threads_ * 4;
    return add(sort.name, std::move(launch));
  }

  Result<std::string> finish() {
    const std::uint32_t most = target_.device().max_workgroup_bytes;
    if (bytes_ <= most) return std::move(wgsl_);
    return Error{ErrorCode::limit_exceeded,
                 cat("these scans and sorts need ", bytes_,
                     " bytes of workgroup memory; the device's maxComputeWorkgroupStorageSize is ",
                     most)};
  }

private:
  Status add(const std::string& name, Launch launch) {
    if (!is_identifier(name) || name[0] == '_' || name == "workgroup" ||
        name.starts_with(own_prefix) || std::ranges::count(parts_, name) != 0)
      return refusal(cat("name: '", name, "' is not a name in WGSL, or is taken"));
    Names names = shared_;
    return add(name, std::move(launch), names);
  }

  // `names` has the new name of each declaration that the module already has, and gets the others.
  Status add(const std::string& part, Launch launch, Names& names) {
    // There are no bindings, so the parameters become a variable that never changes.
    std::string values;
    for (const auto& [field, value] : launch.parameters) values += cat(", ", value, "u");
    launch.shader.text(cat("var<private> params = Params(vec3u()", values, ");"));
    // The text may be meant for another device.
    launch.flag("NATIVE_DOUBLES", false).flag("NATIVE_HALVES", false);
    const auto kernel = compose_kernel(target_, launch, {});
    if (!kernel) return kernel.error();

    std::vector<Declaration> all = declarations_in(kernel->source);
    std::erase_if(all, [](const Declaration& d) {
      return d.text.starts_with("@group") || d.text.starts_with("@compute");
    });
    std::string needed;
    for (const Declaration& d : all) {
      if (parts_.empty() && (d.keyword == "enable" || d.keyword == "diagnostic"))
        needed += cat(d.text, "\n");
    }
    std::vector<std::string_view> wanted;
    for (const Declaration& d : all) {
      if (d.name.starts_with(public_prefix)) wanted.push_back(d.name);
    }
    for (std::size_t next = 0; next < wanted.size(); ++next) {
      const auto found = std::ranges::find(all, wanted[next], &Declaration::name);
      if (found == all.end() || names.contains(found->name)) continue;
      names.emplace(found->name, found->name.starts_with(public_prefix)
                                     ? cat(part, "_", found->name.substr(public_prefix.size()))
                                     : cat(own_prefix, parts_.size(), "_", found->name));
      needed += cat(found->text, "\n");
      for (const std::string_view token : tokenize(found->text)) wanted.push_back(token);
    }
    wgsl_ += renamed(needed, [&](std::string_view token) {
      const auto found = names.find(token);
      return found == names.end() ? std::string{token} : found->second;
    });
    parts_.push_back(part);
    return {};
  }

  const Target& target_;
  std::uint32_t threads_;
  std::uint64_t bytes_ = 0;
  std::vector<std::string> parts_;
  Names shared_;
  std::string wgsl_;
};

template <class Part>
Status add_all(Module& module, std::string_view list, const std::vector<Part>& parts) {
  for (std::size_t k = 0; k < parts.size(); ++k) {
    const Status added = module.add(parts[k]);
    if (!added) return Error{added.error().code, cat(list, "[", k, "].", added.error().message)};
  }
  return {};
}

} // namespace
} // namespace core

Result<std::string> workgroup_wgsl(const core::Target& target, const WorkgroupDescriptor& d) {
  const std::uint32_t most = target.device().max_threads;
  if (!std::has_single_bit(d.threads) || d.threads < core::fewest_threads || d.threads > most) {
    return core::refusal(core::cat("threads: is ", d.threads, "; it must be a power of two from ",
                                   core::fewest_threads, " to the device's limit, ", most));
  }
  core::Module module{target, d.threads};
  Status status = core::check_enums("", describe(d).members);
  if (status) status = module.add_entry();
  if (status) status = add_all(module, "scans", d.scans);
  if (status) status = add_all(module, "sorts", d.sorts);
  if (!status) return status.error();
  return module.finish();
}

} // namespace upsweep
