#include "files.hpp"

#include <algorithm>
#include <cerrno>
#include <random>
#include <system_error>

#include <fmt/format.h>

namespace upsweep::cli {
namespace {

namespace fs = std::filesystem;

std::string last_error() { return std::generic_category().message(errno); }

Error write_error(const fs::path& path, const std::string& why) {
  return file_error(path, "cannot write: " + why);
}

File open_file(const fs::path& path, const char* mode) {
  return File{std::fopen(path.string().c_str(), mode)};
}

bool write_and_close(File file, std::initializer_list<std::span<const std::byte>> parts) {
  const bool written =
      file && std::ranges::all_of(parts, [&](std::span<const std::byte> part) {
        return part.empty() || std::fwrite(part.data(), part.size(), 1, file.get()) == 1;
      });
  return written && std::fclose(file.release()) == 0;
}

} // namespace

Error file_error(const fs::path& path, std::string_view why) {
  return {ErrorCode::invalid_argument, fmt::format("{}: {}", path.string(), why)};
}

Result<InputFile> InputFile::open(const fs::path& path) {
  std::error_code error;
  const fs::file_status status = fs::status(path, error);
  if (error) return file_error(path, error.message());
  if (fs::is_directory(status)) return file_error(path, "is a directory");
  if (!fs::is_regular_file(status)) return file_error(path, "is not a regular file");
  InputFile input;
  input.path_ = path;
  input.remaining_ = fs::file_size(path, error);
  if (error) return file_error(path, error.message());
  input.file_ = open_file(path, "rb");
  if (!input.file_) return file_error(path, last_error());
  return input;
}

Status InputFile::read(std::span<std::byte> out) {
  if (!out.empty() && std::fread(out.data(), out.size(), 1, file_.get()) != 1) {
    return file_error(path_, std::feof(file_.get()) != 0 ? "the file is truncated" : last_error());
  }
  remaining_ -= std::min<std::uint64_t>(remaining_, out.size());
  return {};
}

Result<std::string> read_text(const fs::path& path) {
  auto file = InputFile::open(path);
  if (!file) return file.error();
  if (file->remaining() > (1U << 20U)) return file_error(path, "is larger than 1 MiB");
  std::string text(file->remaining(), '\0');
  if (const Status ok = file->read(std::as_writable_bytes(std::span{text})); !ok) return ok.error();
  return text;
}

Outputs::~Outputs() {
  std::error_code ignored;
  for (const Staged& file : staged_) fs::remove(file.temporary, ignored);
}

Status Outputs::add(const fs::path& path, std::initializer_list<std::span<const std::byte>> parts) {
  std::error_code error;
  const fs::file_status old = fs::status(path, error);
  if (fs::exists(old) && !fs::is_regular_file(old)) {
    if (!write_and_close(open_file(path, "wb"), parts)) return write_error(path, last_error());
    return {};
  }
  // Renaming would replace a read-only file.
  if (fs::exists(old) && !open_file(path, "ab")) return write_error(path, last_error());

  fs::path destination = fs::absolute(path, error);
  if (!error) destination = fs::weakly_canonical(destination, error);
  if (error) return write_error(path, error.message());
  if (std::ranges::count(staged_, destination, &Staged::destination) != 0) {
    return file_error(path, "is named for two outputs");
  }
  const fs::path temporary =
      destination.parent_path() / fmt::format(".upsweep-{:08x}.tmp", std::random_device{}());
  File file = open_file(temporary, "wbx");
  if (!file) return write_error(path, last_error());
  staged_.push_back({temporary, destination});
  // Some file systems have no permissions to keep.
  if (fs::exists(old)) fs::permissions(temporary, old.permissions(), error);
  if (!write_and_close(std::move(file), parts)) return write_error(path, last_error());
  return {};
}

Status Outputs::commit() {
  for (const Staged& file : staged_) {
    std::error_code error;
    fs::rename(file.temporary, file.destination, error);
    if (error) return write_error(file.destination, error.message());
  }
  staged_.clear();
  return {};
}

Status write_text(const fs::path& path, std::string_view text) {
  Outputs outputs;
  if (Status ok = outputs.add(path, {std::as_bytes(std::span{text})}); !ok) return ok;
  return outputs.commit();
}

} // namespace upsweep::cli
