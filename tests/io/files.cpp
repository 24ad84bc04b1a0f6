#include <cmath>
#include <fieldkiln/io/checkpoint.hpp>
#include <fieldkiln/io/lagrange_cells.hpp>
#include <fieldkiln/io/output_folder.hpp>
#include <fieldkiln/io/table.hpp>
#include <fieldkiln/io/vtk.hpp>
#include <fieldkiln/runtime/files.hpp>
#include <numeric>

#include "support/catch.hpp"
#include "support/random.hpp"
#include "support/scratch.hpp"

using namespace fieldkiln;
using namespace fieldkiln::io;
using runtime::read_file;
using runtime::write_file;

TEST_CASE("A table keeps every digit, and can be cut back and continued") {
    const test::Scratch folder;
    test::Random random(10);
    std::vector<double> values(100);
    for (double& value : values) value = random.real(-1, 1) * std::pow(10.0, random.real(-300, 300));
    std::uint64_t size = 0;
    {
        TableWriter writer(folder / "t.csv", {"t", "v"});
        for (std::size_t i = 0; i < 99; ++i) writer.add_row(std::array{static_cast<double>(i), values[i]});
        size = writer.sync();
        writer.add_row(std::array{-1.0, -1.0});
    }
    TableWriter(folder / "t.csv", size).add_row(std::array{99.0, values[99]});
    CHECK(read_table(folder / "t.csv")["v"] == values);
    CHECK(read_table(folder / "t.csv", 4)["t"] == std::vector<double>{0, 25, 50, 75, 99});
    CHECK(read_table(folder / "t.csv", 1, 2)["t"] == std::vector<double>{0, 1, 98, 99});
}

TEST_CASE("A checkpoint reads back whole, and damage never reads as other values") {
    const test::Scratch folder;
    const auto file = folder / "checkpoint.h5";
    std::vector<float> state(500);
    std::iota(state.begin(), state.end(), 0.5F);
    Checkpoint written;
    written.put("state", state);
    written.put("step", std::vector<std::uint64_t>{UINT64_MAX});
    written.put("none", std::vector<double>{});
    written.write(file);
    const Checkpoint read = Checkpoint::read(file);
    CHECK(read.get<float>("state") == state);
    CHECK(read.get<std::uint64_t>("step")[0] == UINT64_MAX);
    CHECK(read.get<double>("none").empty());
    CHECK_THROWS_AS(read.get<double>("state"), InputError);
    CHECK_THROWS_AS(read.get<float>("state", 499), InputError);

    const std::string bytes = read_file(file);
    test::Random random(11);
    int refused = 0;
    for (int trial = 0; trial < 200; ++trial) {
        std::string damaged = bytes;
        const std::size_t at = random.integer(0, bytes.size() - 1);
        damaged[at] = static_cast<char>(damaged[at] ^ 0x10);
        write_file(file, trial % 10 == 0 ? bytes.substr(0, at) : damaged);
        try {
            const Checkpoint survivor = Checkpoint::read(file);  // the damage was in unused space
            CHECK(survivor.get<float>("state") == state);
        } catch (const InputError&) {
            ++refused;
        }
    }
    CHECK(refused > 100);
}

TEST_CASE("A slice of an image is its middle plane across the thinnest axis") {
    const test::Scratch folder;
    std::vector<double> values(2 * 4 * 3 * 5 * 3);
    std::iota(values.begin(), values.end(), 0.0);
    write_image<double>(folder / "a.vti", {{4, 3, 5}, {1, 2, 3}}, {"first", "second"}, values);
    const ImageSlice slice = read_slice(folder / "a.vti", "second", 100);
    CHECK(slice.axes == std::array<std::size_t, 2>{0, 2});
    CHECK(slice.extent == std::array<double, 2>{4, 15});
    REQUIRE(slice.vectors.size() == 20);
    CHECK(slice.vectors[2 * 4 + 3][1] == 180 + 3 * ((2 * 3 + 1) * 4 + 3) + 1);  // cell (3, 1, 2)
    CHECK_THROWS_AS(read_slice(folder / "a.vti", "third", 100), InputError);
}

TEST_CASE("An output folder replaces only its own files, and admits one run at a time") {
    const test::Scratch scratch;
    const auto path = scratch / "run.out";
    write_file(scratch / "outside", "mine");
    {
        OutputFolder folder(path);
        CHECK_FALSE(std::filesystem::exists(path));
        folder.begin({});
        write_file(folder.claim("fields/a"), "a");
        write_file(folder.claim("b"), "b");
        CHECK_THROWS_WITH(OutputFolder(path), ContainsSubstring("another run"));
    }
    write_file(path / "fields/notes", "mine");
    write_file(path / "b.partial-00000000", "left by a killed run");
    write_file(path / "fieldkiln.manifest", read_file(path / "fieldkiln.manifest") + "../outside\n");
    OutputFolder folder(path);
    folder.begin({});
    CHECK_FALSE(std::filesystem::exists(path / "fields/a"));
    CHECK_FALSE(std::filesystem::exists(path / "b.partial-00000000"));
    CHECK_THROWS_AS(folder.claim("fields/notes"), InputError);
    CHECK(read_file(path / "fields/notes") == "mine");
    CHECK(read_file(scratch / "outside") == "mine");
}

TEST_CASE("The nodes of a Lagrange tetrahedron are in VTK's order", "[io]") {
    // From vtkLagrangeTetra::ToBarycentricIndex, at order 5.
    const std::string expected =
        "5000 0500 0050 0005 4100 3200 2300 1400 0410 0320 0230 0140 1040 2030 3020 4010 4001 3002 2003 1004 "
        "0401 0302 0203 0104 0041 0032 0023 0014 3101 1301 1103 2201 1202 2102 0131 0113 0311 0122 0212 0221 "
        "3011 1013 1031 2012 1022 2021 3110 1130 1310 2120 1220 2210 2111 1211 1121 1112 ";
    std::string found;
    for (const auto& node : io::lagrange_nodes(5)) {
        for (const double coordinate : node) found += std::to_string(std::lround(5 * coordinate));
        found += ' ';
    }
    CHECK(found == expected);
}
