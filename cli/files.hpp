#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <fstream>
#include <initializer_list>
#include <span>
#include <string>
#include <string_view>

#include "upsweep/result.hpp"

namespace upsweep::cli {

/// "PATH: WHY".
Error file_error(const std::filesystem::path& path, std::string_view why);

/// A regular file.
class InputFile {
public:
  static Result<InputFile> open(const std::filesystem::path& path);

  std::uint64_t size() const { return size_; }
  /// Fills all of `out`.
  Status read(std::uint64_t offset, std::span<std::byte> out);

private:
  std::filesystem::path path_;
  std::ifstream file_;
  std::uint64_t size_ = 0;
};

/// A file of at most 1 MiB.
Result<std::string> read_text(const std::filesystem::path& path);

/// Files that are written beside their destinations and replace them together, so a run that
/// fails or is ended by a signal before commit() changes nothing. Links are followed and
/// permissions are kept. A device, a pipe or an open descriptor such as /dev/stdout is written
/// directly. Only one may exist at a time.
class Outputs {
public:
  Outputs();
  Outputs(const Outputs&) = delete;
  Outputs& operator=(const Outputs&) = delete;
  ~Outputs();

  /// Writes the parts, one after another, as the future contents of `path`.
  Status add(const std::filesystem::path& path,
             std::initializer_list<std::span<const std::byte>> parts);
  Status commit();
};

/// Replaces one file, or leaves it as it was.
Status write_text(const std::filesystem::path& path, std::string_view text);

} // namespace upsweep::cli
