#include <fieldkiln/expr/evaluator.hpp>
#include <fieldkiln/io/case.hpp>
#include <fieldkiln/io/ovf.hpp>
#include <fieldkiln/runtime/files.hpp>

#include "support/catch.hpp"
#include "support/scratch.hpp"

using namespace fieldkiln;
using namespace fieldkiln::io;
using runtime::write_file;

namespace {

Schema schema(const std::string& /*module*/) {
    return {
        {.path = "constants", .type = Type::constants},
        {.path = "start", .type = Type::file, .extension = "txt"},
        {.path = "alpha"},
        {.path = "field", .shape = {3}, .varies = expr::all_variables},
    };
}

/// A folder with a text file, and a map of two vectors along x.
struct Inputs {
    Inputs() {
        write_file(folder / "start.TXT", "123456789");
        write_ovf<double>(folder / "k.omf", {{2, 1, 1}, {1, 1, 1}}, std::array{1.0, 0.0, 0.0, 0.0, 0.6, 0.8}, 0);
    }
    [[nodiscard]] Case parse(const std::string& text, const std::vector<std::string>& overrides = {}) const {
        return {text, folder / "demo.toml", schema, overrides};
    }
    test::Scratch folder;
};

constexpr const char* sample = "start = 'start.TXT'\nfield = 't*k'\n[constants]\nk = { file = 'k.omf' }\n";

}  // namespace

TEST_CASE_METHOD(Inputs, "An input file is found beside the case, kept, and named by its content") {
    const Case input = parse(sample);
    write_file(folder / "start.TXT", "changed");
    CHECK(input.file("start").given == "start.TXT");
    CHECK(input.file("start").bytes == "123456789");
    CHECK(input.file("start").stored_name == "inputs/995dc9bbdf1939fa.txt");  // CRC-64/XZ's published check value
    CHECK(input.file("constants.k.file").stored_name.ends_with(".ovf"));
    CHECK(parse(sample).values() != input.values());
}

TEST_CASE_METHOD(Inputs, "A printed case runs from another folder that holds the stored files") {
    const Case input = parse(sample);
    const test::Scratch output;
    std::filesystem::create_directory(output / "inputs");
    REQUIRE(input.files().size() == 2);
    for (const InputFile& file : input.files()) write_file(output / file.stored_name, file.bytes);
    write_file(output / "case.toml", input.to_toml());
    CHECK(Case::load(output / "case.toml", schema).values() == input.values());
}

TEST_CASE_METHOD(Inputs, "A path from the command line starts from the current folder") {
    const std::string path = std::filesystem::relative(folder / "k.omf");
    for (const std::string& setting : {"constants.k.file=" + path, "constants.k={file='" + path + "'}"})
        CHECK(parse(sample, {setting}).values() == parse(sample).values());
    CHECK_THROWS_WITH(parse(sample, {"start=start.TXT"}), ContainsSubstring("(--set): start: cannot read 'start.TXT'"));
}

TEST_CASE_METHOD(Inputs, "A map is a function of position in expressions") {
    expr::Evaluator field(parse(sample).expression("field").entries);
    CHECK(field({0.5, 0, 0, 2})[0] == 2);
    CHECK(field({1.5, 0, 0, 2})[2] == 1.6);
}

TEST_CASE_METHOD(Inputs, "A fault in a file or a map is reported at its key") {
    const std::string map = "\n[constants]\nk = { file = 'k.omf' }\n";
    const std::vector<std::pair<std::string, std::string>> cases{
        {"start = 'absent'", "demo.toml:1: start: cannot read"},
        {"start = '.'", "Is a directory"},
        {"start = '/dev/null'", "not a plain file"},
        {"start = 3", "expected the path of a file"},
        {"alpha = 'k[0]'" + map, "demo.toml:1: alpha: 'k' is a map"},
        {map + "a = '2*k'", "constants.a: 'k' is a map"},
        {"field = 'k[0]'" + map, "3 numbers, or expressions of x, y, z, t"},
        {"[constants]\nk = { fiel = 'k.omf' }", "constants.k: expected a map such as"},
        {"[constants]\nk = { file = 'start.TXT' }", "demo.toml:2: constants.k.file: start.TXT:1: not OVF"},
    };
    for (const auto& [text, message] : cases) CHECK_THROWS_WITH(parse(text), ContainsSubstring(message));
}
