#include "files.hpp"

#include <algorithm>
#include <atomic>
#include <cerrno>
#include <csignal>
#include <cstdio>
#include <memory>
#include <optional>
#include <random>
#include <system_error>
#include <vector>

#include <fmt/format.h>

#include "numbers.hpp"

#ifndef _WIN32
#include <unistd.h>
#endif

namespace upsweep::cli {
namespace {

namespace fs = std::filesystem;

std::string last_error() { return std::generic_category().message(errno); }

Error write_error(const fs::path& path, const std::string& why) {
  return file_error(path, "cannot write: " + why);
}

using File = std::unique_ptr<std::FILE, decltype([](std::FILE* file) { std::fclose(file); })>;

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

/// Follows links, to a file that need not exist or to an entry of /dev/fd.
fs::path resolve(const fs::path& given, std::error_code& error) {
  fs::path path = fs::absolute(given, error);
  constexpr int most_links = 40;
  for (int link = 0; link < most_links && !error; ++link) {
    const fs::path folder = fs::canonical(path.parent_path(), error);
    path = folder / path.filename();
    std::error_code missing;
    if (error || fs::equivalent(folder, "/dev/fd", missing) || !fs::is_symlink(path, missing))
      break;
    path = folder / fs::read_symlink(path, error);
  }
  return path;
}

/// A copy of the descriptor that a resolved path names, if it names one. Opening the path instead
/// would lose the descriptor's position and its append mode.
std::optional<File> open_descriptor([[maybe_unused]] const fs::path& path) {
#ifndef _WIN32
  std::error_code missing;
  int descriptor = 0;
  if (fs::equivalent(path.parent_path(), "/dev/fd", missing) &&
      parse_number(path.filename().string(), descriptor)) {
    std::fflush(nullptr);
    return File{fdopen(dup(descriptor), "wb")};
  }
#endif
  return std::nullopt;
}

struct Staged {
  std::string temporary;
  fs::path destination;
};
std::vector<Staged> staged;
std::atomic_flag staged_in_use;
std::atomic<int> deferred_signal;

/// Removes the temporary files, and then lets the signal end the process.
void end_by_signal(int number) {
  deferred_signal = number;
  if (staged_in_use.test_and_set()) return;
  for (const Staged& file : staged) std::remove(file.temporary.c_str());
  std::signal(number, SIG_DFL);
  std::raise(number);
}

/// While one lives, `staged` may change, and a signal waits.
struct DeferSignals {
  DeferSignals() {
    while (staged_in_use.test_and_set()) continue; // Another thread is ending the process.
  }
  DeferSignals(const DeferSignals&) = delete;
  DeferSignals& operator=(const DeferSignals&) = delete;
  ~DeferSignals() {
    staged_in_use.clear();
    if (deferred_signal != 0) end_by_signal(deferred_signal);
  }
};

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
  input.size_ = fs::file_size(path, error);
  if (error) return file_error(path, error.message());
  input.file_.open(path, std::ios::binary);
  if (!input.file_) return file_error(path, last_error());
  return input;
}

Status InputFile::read(std::uint64_t offset, std::span<std::byte> out) {
  file_.seekg(static_cast<std::streamoff>(offset));
  if (file_.read(reinterpret_cast<char*>(out.data()), std::ssize(out))) return {};
  return file_error(path_, file_.eof() ? "the file is truncated" : last_error());
}

Result<std::string> read_text(const fs::path& path) {
  auto file = InputFile::open(path);
  if (!file) return file.error();
  if (file->size() > (1U << 20U)) return file_error(path, "is larger than 1 MiB");
  std::string text(file->size(), '\0');
  if (const Status ok = file->read(0, std::as_writable_bytes(std::span{text})); !ok)
    return ok.error();
  return text;
}

Outputs::Outputs() {
  for (const int number : {
#ifndef _WIN32
           SIGHUP, SIGQUIT, SIGPIPE, SIGXFSZ, SIGXCPU,
#endif
           SIGINT, SIGTERM}) {
    // A signal that the caller ignores, as nohup does, stays ignored.
    if (std::signal(number, end_by_signal) == SIG_IGN) std::signal(number, SIG_IGN);
  }
}

Outputs::~Outputs() {
  const DeferSignals defer;
  for (const Staged& file : staged) std::remove(file.temporary.c_str());
  staged.clear();
}

Status Outputs::add(const fs::path& path, std::initializer_list<std::span<const std::byte>> parts) {
  const auto write = [&](File file) {
    return write_and_close(std::move(file), parts) ? Status{} : write_error(path, last_error());
  };
  std::error_code error;
  const fs::path destination = resolve(path, error);
  if (error) return write_error(path, error.message());
  if (auto descriptor = open_descriptor(destination)) return write(std::move(*descriptor));
  const fs::file_status old = fs::status(destination, error);
  if (!fs::status_known(old)) return write_error(path, error.message());
  if (fs::exists(old) && !fs::is_regular_file(old)) return write(open_file(path, "wb"));
  // Renaming would replace a read-only file.
  if (fs::exists(old) && !open_file(path, "ab")) return write_error(path, last_error());
  if (std::ranges::count(staged, destination, &Staged::destination) != 0) {
    return file_error(path, "is named for two outputs");
  }

  const fs::path temporary =
      destination.parent_path() / fmt::format(".upsweep-{:08x}.tmp", std::random_device{}());
  File file;
  {
    const DeferSignals defer;
    file = open_file(temporary, "wbx");
    if (!file) return write_error(path, last_error());
    staged.push_back({temporary.string(), destination});
  }
  // Some file systems have no permissions to keep.
  if (fs::exists(old)) fs::permissions(temporary, old.permissions(), error);
  return write(std::move(file));
}

Status Outputs::commit() {
  // Keys that were replaced without their values would no longer match them.
  const DeferSignals defer;
  for (const Staged& file : staged) {
    std::error_code error;
    fs::rename(file.temporary, file.destination, error);
    if (error) return write_error(file.destination, error.message());
  }
  staged.clear();
  return {};
}

Status write_text(const fs::path& path, std::string_view text) {
  Outputs outputs;
  if (Status ok = outputs.add(path, {std::as_bytes(std::span{text})}); !ok) return ok;
  return outputs.commit();
}

} // namespace upsweep::cli
