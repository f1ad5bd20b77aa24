#include <gmock/gmock.h>

#include "config/sources.hpp"

#include "config/size.hpp"
#include "support/scratch_folder.hpp"

namespace baleen::config {
namespace {

using testing::HasSubstr;

TEST(Size, ReadsUnitsAsPeopleTypeThem) {
  const struct {
    const char* text;
    u64 bytes;
  } cases[] = {{"0", 0},          {"512b", 512},  {"64K", 65536},    {"64KiB", 65536},
               {"100kb", 102400}, {"1 MiB", mib}, {" 4G ", 4 * gib}, {"1.5m", 1572864}};
  for (const auto& c : cases) EXPECT_EQ(parse_size(c.text), c.bytes) << c.text;
  for (const char* text : {"", "K", "-1", "1e3", "1..2", "4 KK", "7 apples", "99999999999T"}) {
    EXPECT_EQ(parse_size(text), std::nullopt) << text;
  }
}

class ConfigSources : public testing::Test {
 protected:
  Node load_text(const std::string& yaml) const { return load({.file = folder.write("main.yaml", yaml)}); }

  test::ScratchFolder folder;
};

TEST_F(ConfigSources, AcceptsEverySpellingOfAKey) {
  for (const char* yaml : {"a-b:\n  c-d: 7\n", "a_b:\n  c_d: 7\n", "a-b.c-d: 7", "a-b: {c-d: '7'}",
                           "\xef\xbb\xbf%YAML 1.1\r\n---\r\na-b:\r\n  c-d: 7 # seven\r\n"}) {
    EXPECT_EQ(load_text(yaml)["a-b.c-d"].value, "7") << yaml;
  }
}

TEST_F(ConfigSources, RedefiningReplacesASectionAndADottedKeyOnlyItsEnd) {
  const Node root = load_text("a: {x: 1}\nb: {x: 1}\na: {y: 2}\nb.y: 2\n");
  EXPECT_FALSE(root["a.x"].is_set());
  EXPECT_EQ(root["a.y"].value, "2");
  EXPECT_EQ(root["b.x"].value, "1");
  EXPECT_EQ(root["b.y"].value, "2");
}

TEST_F(ConfigSources, IncludesFilesBesideTheMainOne) {
  folder.write("one.yaml", "one: 1");
  folder.write("two.yaml", "two: 2");
  folder.write("list.yaml", "- x\n- y\n");
  const Node root = load_text("include: [one.yaml, two.yaml]\na:\n  include: one.yaml\nb: !include list.yaml\n");
  EXPECT_EQ(root["one"].value + root["two"].value + root["a.one"].value + root["b.1"].value, "121y");
}

TEST_F(ConfigSources, IncludesOverrideTheFileAndAssignmentsOverrideBoth) {
  folder.write("more.yaml", "b: more\nc: more\n");
  const Node root = load({.file = folder.write("main.yaml", "a: main\nb: main\nc: main\nlist: [x, y]\n"),
                          .includes = {"more.yaml"},
                          .assignments = {"c = a=b", "list.1=z"}});
  EXPECT_EQ(root["a"].value, "main");
  EXPECT_EQ(root["b"].value, "more");
  EXPECT_EQ(root["c"].value, "a=b");
  EXPECT_THAT(root["list"].texts(), testing::ElementsAre("x", "z"));
}

TEST_F(ConfigSources, ReadsEveryDocumentOfJoinedFiles) {
  const Node root = load_text("%YAML 1.1\n---\na: 1\nb: 1\n%YAML 1.1\n---\nb: 2\n---\nc: 3\n---\n");
  EXPECT_EQ(root["a"].value + root["b"].value + root["c"].value, "123");
}

TEST_F(ConfigSources, ASectionInheritsWhatItDoesNotSayItself) {
  const Node root = load_text("p: &p {x: 1, y: 1}\nq: &q {x: 2, z: 2}\na: {y: 3, <<: [*p, *q]}\nb: {<<: *q}");
  EXPECT_EQ(root["a"].dump(), "a.x = 1\na.z = 2\na.y = 3\n");
  EXPECT_EQ(root["b"].dump(), "b.x = 2\nb.z = 2\n");
}

TEST_F(ConfigSources, ANegationIsNeverLost) {
  for (const std::string start : {"# caf\xc3\xa9\r\na: ", "\xef\xbb\xbf#\na: "}) {
    for (const char* value : {"![10.0.0.0/8]", "![$A,$B]", "! $A", "! '$A'", "!'$A'", "!\t$A", "&e ! $A", "!\n  $A",
                              "!$A", "!80", "[1, ! 2]", "[1, ![2]]"}) {
      EXPECT_THAT(test::error_of([&] { load_text(start + value); }),
                  testing::ContainsRegex("main.yaml:2: a.* must be in quotes if it starts with !"))
          << value;
    }
    EXPECT_EQ(load_text(start + "'! $A'")["a"].value, "! $A");
    EXPECT_EQ(load_text(start + "&e '!$A'\nb: *e")["b"].value, "!$A");
    EXPECT_EQ(load_text(start + "!!str 80")["a"].value, "80");
  }
}

TEST_F(ConfigSources, NamesTheFileAndTheCause) {
  const struct {
    const char* yaml;
    const char* message;
  } cases[] = {
      {"a: 1\nb: c: d\n", "main.yaml:2: not valid YAML"},
      {",", "main.yaml:1: not valid YAML"},
      {"{a: 1}\n, {b: 2}", "main.yaml:2: not valid YAML"},
      {"alert tcp any any", "main.yaml: not a configuration"},
      {"include: gone.yaml", "gone.yaml: No such file or directory"},
      {"include: .", "Is a directory"},
      {"include: [{a: b}]", "include takes a file name"},
      {"include: main.yaml", "nested too deeply"},
      {"a: &a [*a]", "nested too deeply"},
      {"a: &a {<<: *a}", "nested too deeply"},
      {"a: {<<: 1}", "main.yaml:1: << takes a section"},
  };
  for (const auto& c : cases) EXPECT_THAT(test::error_of([&] { load_text(c.yaml); }), HasSubstr(c.message));
}

}  // namespace
}  // namespace baleen::config
