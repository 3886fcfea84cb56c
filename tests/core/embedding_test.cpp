// The build strips the shaders' comments, and must leave those that the composer reads.

#include <filesystem>
#include <fstream>
#include <sstream>

#include <gtest/gtest.h>

#include "core/shader.hpp"
#include "core/text.hpp"

namespace upsweep::core {
namespace {

namespace fs = std::filesystem;

std::vector<std::string> marked_lines(std::string_view text) {
  std::vector<std::string> lines;
  for (const std::string_view line : split(text, '\n')) {
    if (line.find("{ // unroll") != std::string_view::npos) lines.emplace_back(trim(line));
  }
  return lines;
}

TEST(Embedding, KeepsEveryMarkToUnroll) {
  const fs::path folder = fs::canonical(FIXTURES "/../../shaders");
  std::size_t marks = 0;
  for (const auto& entry : fs::recursive_directory_iterator{folder}) {
    if (entry.path().extension() != ".wgsl") continue;
    const std::string name = entry.path().lexically_relative(folder).generic_string();
    std::ostringstream text;
    text << std::ifstream{entry.path()}.rdbuf();
    const auto written = marked_lines(text.str());
    EXPECT_EQ(marked_lines(shader_file(name).value_or("")), written) << name;
    marks += written.size();
  }
  EXPECT_NE(marks, 0U);
}

} // namespace
} // namespace upsweep::core
