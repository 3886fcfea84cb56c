// What the core parses: shader files, WGSL types, the user's snippets and profiles.

#include <fstream>
#include <sstream>

#include "core/planning.hpp"
#include "core/rewrites.hpp"
#include "core/user_code.hpp"

namespace upsweep::test {
namespace {

using core::Shader;

Result<std::string> compose(const std::string& main, bool unroll = true) {
  const std::map<std::string, std::string, std::less<>> files{{"main", main},
                                                              {"part", "#include \"main\"\npart"},
                                                              {"axis/one.wgsl", "one"},
                                                              {"axis/two.wgsl", "two"}};
  const Shader shader =
      Shader{}.flag("ON").flag("OFF", false).constant("N", 2).choose("axis", "two").include("main");
  const auto kernel = core::compose(shader, {"", unroll, &files});
  if (!kernel) return kernel.error();
  const std::string prelude = "const ON = true;\nconst OFF = false;\nconst N = 2u;\n";
  EXPECT_TRUE(kernel->source.starts_with(prelude));
  return kernel->source.substr(prelude.size());
}

std::string loop(const std::string& bound, const std::string& body) {
  return "for (var i = 0u; i < " + bound + "; i++) { // unroll\n" + body + "\n}\n";
}

TEST(Composer, IncludesOnceAndTakesOneBranch) {
  EXPECT_EQ(ok(compose("#include \"part\"\n#include \"part\"\nmain")), "part\nmain\n");
  EXPECT_EQ(ok(compose("#if OFF\na\n#elif ON\nb\n#elif ON\nc\n#else\nd\n#endif")), "b\n");
  EXPECT_EQ(ok(compose("#if OFF\n#if ON\na\n#else\nb\n#endif\n#else\nc\n#endif")), "c\n");
  EXPECT_EQ(ok(compose("#if OFF && ON || !OFF\na\n#endif\n#if ON && !N\nb\n#endif")), "a\n");
}

TEST(Composer, IncludesTheChosenModuleOnce) {
  EXPECT_EQ(ok(compose("#choose \"axis\"\n#choose \"axis\"\nmain")), "two\nmain\n");
  EXPECT_TRUE(refused(compose("#choose \"axes\""), "no module is chosen for: axes"));
}

TEST(Composer, RefusesAnUnknownFlag) {
  for (const char* condition : {"OM", "!OM", "ON || OM", "OFF && OM", "OFF\n#elif OM"})
    EXPECT_TRUE(refused(compose(core::cat("#if ", condition, "\n#endif")), "unknown flag: OM"));
}

TEST(Aliases, AreSpelledOutWhereTheyConstruct) {
  const std::string declared = "alias A = u32; alias B = A; alias Pair = array<u32, 2>;\n";
  const auto expanded = [&](const std::string& use) {
    return core::expand_aliases(declared + use).substr(declared.size());
  };
  EXPECT_EQ(expanded("x = A() + B(1u) + Pair()[0];"), "x = u32() + u32(1u) + array<u32,2>()[0];");
  EXPECT_EQ(expanded("var a: array<B, 4>; vec2<A>(x);"), "var a: array<u32, 4>; vec2<u32>(x);");
  EXPECT_EQ(expanded("let A = x.B; if y < A { f(A); }"), "let A = x.B; if y < A { f(A); }");
  const std::string cycle = "alias A = B; alias B = A; x = A();";
  EXPECT_EQ(core::expand_aliases(cycle), cycle);
}

TEST(Composer, UnrollsUnlessSwitchedOff) {
  EXPECT_EQ(ok(compose(loop("N", "f(i);"))), "{ let i = 0u;\nf(i);\n}\n{ let i = 1u;\nf(i);\n}\n");
  EXPECT_EQ(ok(compose(loop("0u", "f(i);"))), "");
  EXPECT_EQ(ok(compose(loop("N", "f(i);"), false)), loop("N", "f(i);"));
}

TEST(Composer, LeavesACostlyLoopRolled) {
  const std::map<std::string, std::string, std::less<>> files{
      {"main", "for (var i = 0u; i < 2u; i++) { // unroll unless COSTLY\n}"}};
  const auto has_loop = [&](Shader shader) {
    return ok(core::compose(shader.include("main"), {"", true, &files})).source.find("for (") !=
           std::string::npos;
  };
  EXPECT_FALSE(has_loop({}));
  EXPECT_FALSE(has_loop(Shader{}.flag("COSTLY", false).flag("OTHER")));
  EXPECT_TRUE(has_loop(Shader{}.flag("COSTLY")));
}

TEST(Composer, RefusesWhatWouldChangeTheMeaning) {
  EXPECT_TRUE(refused(compose(loop("N", "if x { break; }")), "cannot unroll a jump"));
  EXPECT_TRUE(refused(compose(loop("N", "i += 1u;")), "cannot unroll a change"));
  EXPECT_TRUE(refused(compose(loop("count", "f(i);")), "cannot unroll"));
  EXPECT_TRUE(refused(compose(loop("99999u", loop("99999u", ""))), "too long"));
  EXPECT_TRUE(refused(compose("#include \"none\""), "no such file: none"));
  EXPECT_TRUE(refused(compose("#if ON"), "no #endif"));
  EXPECT_TRUE(refused(compose("#else"), "no #if"));
  EXPECT_TRUE(refused(compose("#if (ON)\n#endif"), "bad condition"));
  EXPECT_TRUE(refused(compose("#define X"), "unknown or misplaced directive"));
}

using Pair = std::pair<std::uint32_t, std::uint32_t>;

Pair size_and_alignment(std::string_view type, std::string_view declarations = "") {
  const auto layout = ok(core::wgsl_layout(type, declarations));
  return {layout.size, layout.alignment};
}

std::uint32_t offset_of(const core::WgslLayout& layout, std::string_view path) {
  const auto found = std::ranges::find(layout.scalars, path, &core::WgslLayout::Scalar::path);
  return found == layout.scalars.end() ? ~0U : found->word * 4;
}

// The numbers here are those of "Memory Layout" in the WGSL specification.
TEST(WgslLayout, VectorsMatricesAndArrays) {
  EXPECT_EQ(size_and_alignment("vec2<i32>"), Pair(8, 8));
  EXPECT_EQ(size_and_alignment("vec3f"), Pair(12, 16));
  EXPECT_EQ(size_and_alignment("mat3x2f"), Pair(24, 8));
  EXPECT_EQ(size_and_alignment("mat2x3<f32>"), Pair(32, 16));
  EXPECT_EQ(size_and_alignment("array<vec3u, N>", "const N = 8u;"), Pair(128, 16));
}

TEST(WgslLayout, StructsWithAndWithoutAttributes) {
  const auto implicit = ok(core::wgsl_layout(
      "struct { a: vec2f, b: vec3f, c: f32, d: f32, e: A, f: vec3f, g: array<A, 3>, h: i32 }",
      "struct A { u: f32, v: f32, w: vec2<f32>, x: f32 }"));
  EXPECT_EQ(implicit.size, 160U);
  EXPECT_EQ(offset_of(implicit, ".c"), 28U);
  EXPECT_EQ(offset_of(implicit, ".e.u"), 40U);
  EXPECT_EQ(offset_of(implicit, ".g[1].u"), 104U);
  EXPECT_EQ(offset_of(implicit, ".h"), 152U);

  const auto annotated = ok(core::wgsl_layout("B", R"(
      struct A { u: f32, v: f32, w: vec2<f32>, @size(16) x: f32 }
      struct B { a: vec2f, b: vec3f, c: f32, d: f32, @align(16) e: A, f: vec3f, g: array<A, 3>,
                 h: i32, })"));
  EXPECT_EQ(annotated.size, 208U);
  EXPECT_EQ(offset_of(annotated, ".e.u"), 48U);
  EXPECT_EQ(offset_of(annotated, ".g[0].u"), 96U);
  EXPECT_EQ(offset_of(annotated, ".h"), 192U);
}

TEST(WgslLayout, RefusesWhatBuffersCannotHold) {
  EXPECT_TRUE(refused(core::wgsl_layout("bool"), "'bool' is not u32"));
  EXPECT_TRUE(refused(core::wgsl_layout("vec2h"), "'f16' is not u32"));
  EXPECT_TRUE(refused(core::wgsl_layout("array<u32>"), "expected ','"));
  EXPECT_TRUE(refused(core::wgsl_layout("array<array<u32, 9999>, 65536>"), "too large"));
  EXPECT_TRUE(refused(core::wgsl_layout("A", "alias A = B; alias B = A;"), "nests too deeply"));
}

TEST(UserCode, RenamesDeclarationsButNotMembers) {
  core::UserCode user{{"struct run { run: u32 } // run\nfn min(x: run) -> u32 { return x.run; }"}};
  user.add_function("body", "f", {}, "u32", "return min(run(1u)) + rerun;");
  const std::string wgsl = ok(core::compose(user.shader())).source;
  for (const char* expected : {"struct run_of_user { run: u32 } // run\n",
                               "fn min_of_user(x: run_of_user) -> u32 { return x.run; }",
                               "return min_of_user(run_of_user(1u)) + rerun;"}) {
    EXPECT_NE(wgsl.find(expected), std::string::npos) << expected;
  }
}

TEST(UserCode, ErrorsNameTheUsersLine) {
  core::UserCode user{{"const k = 1u;"}};
  user.add_function("body", "f", {}, "u32", "let y = 1u;\nreturn k +;");
  const core::Kernel kernel = ok(core::compose(user.shader()));
  const std::uint32_t line = kernel.snippets.back().first_line + 1;
  for (const char* compiler : {"wgsl:", ":"}) {
    const Error error = explain_compile_error(kernel, core::cat(compiler, line, ":9 k_of_user"));
    EXPECT_TRUE(error.message.starts_with("body, line 2: return k +;\n")) << error.message;
    EXPECT_TRUE(error.message.ends_with(" k"));
  }
  EXPECT_TRUE(refused(core::UserCode{{"\nfn f( {}"}}.status(), "declarations, line 2: unmatched"));
  EXPECT_TRUE(refused(core::UserCode{{.buffers = {{"1x", "u32"}}}}.status(), "'1x' is not a name"));
}

const AdapterFacts adapter{.device = "Example GPU"};
const std::vector<Route> routes{
    {Workload::scan, 20, Algorithm::single_pass, 256, 16, false, 64, 16},
    {Workload::sort_wide, 30, Algorithm::onesweep, 512, 22, true, 8, 4, 140}};
const Profile profile{routes, {{"merge_tiles", 12}, {"threads", 128}}};

std::string fixture() {
  std::ostringstream text;
  text << std::ifstream{FIXTURES "/version1.profile", std::ios::binary}.rdbuf();
  return text.str();
}

TEST(Profile, Version1StillOpens) {
  EXPECT_EQ(ok(read_profile(adapter, fixture())), Profile{routes});
}

TEST(Profile, SurvivesARoundTripAndAWindowsEditor) {
  std::string edited = "\xEF\xBB\xBF";
  for (const char letter : write_profile(adapter, profile)) {
    edited += letter == '\n' ? "\r\n" : std::string{letter};
  }
  EXPECT_EQ(ok(read_profile(adapter, write_profile(adapter, profile))), profile);
  EXPECT_EQ(ok(read_profile(adapter, edited)), profile);
}

TEST(Profile, DamageAnywhereIsRefused) {
  const std::string text = write_profile(adapter, profile);
  for (std::size_t at = 0; at + 1 < text.size(); ++at) {
    std::string flipped = text;
    flipped[at] ^= 1;
    EXPECT_TRUE(refused(read_profile(adapter, flipped), "profile: ")) << at;
    EXPECT_TRUE(refused(read_profile(adapter, text.substr(0, at)), "profile: ")) << at;
  }
}

TEST(Profile, OfAnotherAdapterOrVersionIsRefused) {
  EXPECT_TRUE(refused(read_profile({.device = "Other"}, fixture()), "another adapter Example GPU"));
  EXPECT_TRUE(refused(read_profile(adapter, "upsweep-profile 3\n"), "version 3"));
  const Route wild{.threads = 2048};
  EXPECT_TRUE(refused(read_profile(adapter, write_profile(adapter, {{wild}})), "threads is 2048"));
  EXPECT_TRUE(
      refused(read_profile(adapter, write_profile(adapter, {{}, {{"banks", 3}}})), "banks is 3"));
}

} // namespace
} // namespace upsweep::test
