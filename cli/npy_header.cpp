#include "npy_header.hpp"

#include <algorithm>
#include <charconv>
#include <functional>
#include <numeric>

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace upsweep::cli {
namespace {

constexpr std::string_view magic = npy_magic;
constexpr std::size_t version_size = 2;

template <class... Parts> Error refuse(fmt::format_string<Parts...> format, Parts&&... parts) {
  return {ErrorCode::invalid_argument, fmt::format(format, std::forward<Parts>(parts)...)};
}

/// Reads the few Python literals that a header holds. Each step first skips white space.
class Literals {
public:
  explicit Literals(std::string_view text) : rest_(text) {}

  bool at_end() { return trimmed().empty(); }

  bool take(std::string_view token) {
    if (!trimmed().starts_with(token)) return false;
    rest_.remove_prefix(token.size());
    return true;
  }

  /// Printable ASCII only, so that it is safe to quote in a message.
  std::optional<std::string_view> string() {
    const char quote = take("'") ? '\'' : take("\"") ? '"' : '\0';
    const std::size_t end = rest_.find(quote);
    if (quote == '\0' || end == std::string_view::npos) return {};
    const std::string_view text = rest_.substr(0, end);
    rest_.remove_prefix(end + 1);
    if (!std::ranges::all_of(text, [](char c) { return c >= ' ' && c <= '~'; })) return {};
    return text;
  }

  std::optional<std::uint64_t> integer() {
    trimmed();
    std::uint64_t value = 0;
    const auto [end, error] = std::from_chars(rest_.data(), rest_.data() + rest_.size(), value);
    if (error != std::errc{}) return {};
    rest_.remove_prefix(static_cast<std::size_t>(end - rest_.data()));
    take("L"); // Python 2 wrote its long integers so.
    return value;
  }

  /// Items between brackets, parted by commas and perhaps ended by one.
  template <class Item> bool list(std::string_view open, std::string_view close, Item item) {
    if (!take(open)) return false;
    while (!take(close)) {
      if (!item()) return false;
      if (!take(",")) return take(close);
    }
    return true;
  }

private:
  std::string_view trimmed() {
    rest_.remove_prefix(std::min(rest_.find_first_not_of(" \t\r\n"), rest_.size()));
    return rest_;
  }

  std::string_view rest_;
};

struct Fields {
  std::string_view descr;
  Shape shape;
};

Result<Fields> parse_fields(std::string_view dictionary) {
  Literals text{dictionary};
  Fields fields;
  std::vector<std::string_view> keys;
  bool structured = false;
  const bool parsed = text.list("{", "}", [&] {
    const auto key = text.string();
    if (!key || std::ranges::count(keys, *key) != 0 || !text.take(":")) return false;
    keys.push_back(*key);
    // The order of axes makes no difference to a vector.
    if (*key == "fortran_order") return text.take("False") || text.take("True");
    if (*key == "descr") {
      structured = text.take("[");
      fields.descr = structured ? "" : text.string().value_or("");
      return !fields.descr.empty();
    }
    return *key == "shape" && text.list("(", ")", [&] {
      const auto length = text.integer();
      if (length) fields.shape.push_back(*length);
      return length.has_value();
    });
  });
  if (structured) return refuse("a structured dtype is not supported; save one field of it");
  if (!parsed || keys.size() != 3 || !text.at_end()) {
    return refuse("the .npy header is damaged: it must give descr, fortran_order and shape");
  }
  return fields;
}

/// A byte order, a kind, a size and, for times, a unit: "<f4", "|S12", ">M8[ns]".
Result<Dtype> parse_dtype(std::string_view descr) {
  Dtype dtype{.descr = std::string{descr}, .big_endian = descr.starts_with('>')};
  std::string_view rest = descr.substr(descr.find_first_of("<>|=") == 0 ? 1 : 0);
  const char kind = rest.empty() ? '\0' : rest.front();
  if (kind == 'O') return refuse("dtype object is not supported; save an array of numbers");
  if (kind == 'm' || kind == 'M') rest = rest.substr(0, rest.find('['));

  Literals text{rest.substr(rest.empty() ? 0 : 1)};
  const std::uint64_t length = text.integer().value_or(0);
  constexpr std::size_t longest_descr = 32;
  constexpr std::uint64_t longest_element = 1U << 24U;
  if (std::string_view{"biufcmMSUV"}.find(kind) == std::string_view::npos || !text.at_end() ||
      length == 0 || length > longest_element || descr.size() > longest_descr) {
    return refuse("dtype '{}' is not supported", descr.substr(0, longest_descr));
  }
  dtype.size = static_cast<std::uint32_t>(kind == 'U' ? 4 * length : length);
  for (const TypeInfo& type : all_types) {
    if (kind != 'b' && type.name.front() == kind && type.bytes == dtype.size)
      dtype.type = type.type;
  }
  return dtype;
}

/// The dictionary's text, as a part of `start`.
Result<std::string_view> find_dictionary(std::string_view start) {
  const auto truncated = [] { return refuse("the file is truncated inside its header"); };
  if (start.empty()) return refuse("the file is empty");
  if (start.starts_with("PK")) return refuse("this is an .npz archive; save one array as .npy");
  if (!magic.starts_with(start.substr(0, magic.size()))) return refuse("not a .npy file");
  if (start.size() < magic.size() + version_size) return truncated();

  const auto byte = [&](std::size_t at) { return static_cast<unsigned char>(start[at]); };
  const int major = byte(magic.size());
  const int minor = byte(magic.size() + 1);
  if (major < 1 || major > 3 || minor != 0) {
    return refuse(".npy version {}.{} is not supported, only 1.0, 2.0 and 3.0", major, minor);
  }
  const std::size_t begin = magic.size() + version_size + (major == 1 ? 2 : 4);
  if (start.size() < begin) return truncated();
  std::size_t length = 0;
  for (std::size_t at = begin; at-- > magic.size() + version_size;)
    length = length << 8U | byte(at);
  if (length > longest_npy_header - begin) {
    return refuse("the .npy header is damaged: it claims to be {} bytes long", length);
  }
  if (length > start.size() - begin) return truncated();
  return start.substr(begin, length);
}

} // namespace

Result<NpyHeader> parse_npy_header(std::string_view start, std::uint64_t file_size) {
  const auto dictionary = find_dictionary(start.substr(0, file_size));
  if (!dictionary) return dictionary.error();
  const auto fields = parse_fields(*dictionary);
  if (!fields) return fields.error();
  const auto dtype = parse_dtype(fields->descr);
  if (!dtype) return dtype.error();
  const Shape& shape = fields->shape;
  constexpr std::size_t most_dimensions = 64; // As in NumPy.
  if (shape.empty() || shape.size() > most_dimensions ||
      std::ranges::count(shape, 1U) + 1 < std::ssize(shape)) {
    return refuse("the array has {} dimensions, shape ({:.64}); it must be a vector, a row or a "
                  "column: save x.ravel(), or one column",
                  shape.size(), fmt::format("{}", fmt::join(shape, ", ")));
  }
  const auto offset =
      static_cast<std::size_t>(dictionary->data() - start.data()) + dictionary->size();
  const std::uint64_t count =
      std::accumulate(shape.begin(), shape.end(), std::uint64_t{1}, std::multiplies{});
  const std::uint64_t present = (file_size - offset) / dtype->size;
  if (count > present) {
    return refuse("the file is truncated: its header claims {} elements, but it holds {}", count,
                  present);
  }
  return NpyHeader{*dtype, shape, count, offset};
}

std::string format_npy_header(const Dtype& dtype, const Shape& shape) {
  const std::string dictionary =
      fmt::format("{{'descr': '{}', 'fortran_order': False, 'shape': ({}{}), }}", dtype.descr,
                  fmt::join(shape, ", "), shape.size() == 1 ? "," : "");
  // Version 1.0, with the data at a multiple of 64 bytes.
  constexpr std::size_t begin = magic.size() + version_size + 2;
  const std::size_t length = (begin + dictionary.size()) / 64 * 64 + 64 - begin;
  const std::string version_and_length{1, 0, static_cast<char>(length),
                                       static_cast<char>(length >> 8U)};
  return fmt::format("{}{}{:<{}}\n", magic, version_and_length, dictionary, length - 1);
}

} // namespace upsweep::cli
