#pragma once

#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <filesystem>
#include <initializer_list>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "upsweep/result.hpp"

namespace upsweep::cli {

/// "PATH: WHY".
Error file_error(const std::filesystem::path& path, std::string_view why);

struct CloseFile {
  void operator()(std::FILE* file) const { std::fclose(file); }
};
using File = std::unique_ptr<std::FILE, CloseFile>;

/// A regular file, read from its start.
class InputFile {
public:
  static Result<InputFile> open(const std::filesystem::path& path);

  /// Bytes not read yet.
  std::uint64_t remaining() const { return remaining_; }
  /// Fills all of `out`.
  Status read(std::span<std::byte> out);

private:
  std::filesystem::path path_;
  File file_;
  std::uint64_t remaining_ = 0;
};

/// A file of at most 1 MiB.
Result<std::string> read_text(const std::filesystem::path& path);

/// Files that are written beside their destinations and replace them together, so a run that
/// fails before commit() changes nothing. Links are followed and permissions are kept. A device or
/// a pipe, which cannot be replaced, is written directly.
class Outputs {
public:
  Outputs() = default;
  Outputs(const Outputs&) = delete;
  Outputs& operator=(const Outputs&) = delete;
  ~Outputs();

  /// Writes the parts, one after another, as the future contents of `path`.
  Status add(const std::filesystem::path& path,
             std::initializer_list<std::span<const std::byte>> parts);
  Status commit();

private:
  struct Staged {
    std::filesystem::path temporary;
    std::filesystem::path destination;
  };
  std::vector<Staged> staged_;
};

/// Replaces one file, or leaves it as it was.
Status write_text(const std::filesystem::path& path, std::string_view text);

} // namespace upsweep::cli
