#include <fieldkiln/io/table.hpp>
#include <fieldkiln/llg/demag_tensor.hpp>

#include "reference.hpp"
#include "support/catch.hpp"

using namespace fieldkiln;
using namespace fieldkiln::llg;

namespace {

using Offset = std::array<std::ptrdiff_t, 3>;
using Tensors = std::array<std::vector<double>, 6>;

constexpr double pi = std::numbers::pi;
constexpr double tolerance = 1e-10;  // the accuracy that the manual states

/// Whether a component changes sign with the offset along an axis: xy lacks z, xz lacks y and yz lacks x.
bool odd(std::size_t component, std::size_t axis) { return component >= 3 && axis != 5 - component; }

Offset offset_of(const Grid& grid, std::size_t index) {
    Offset offset{};
    std::ranges::copy(test::cell_of(grid, index), offset.begin());
    return offset;
}

SymmetricTensor at(const Grid& grid, const Tensors& tensors, const Offset& offset) {
    const std::size_t index = (offset[2] * grid.cells[1] + offset[1]) * grid.cells[0] + offset[0];
    SymmetricTensor tensor{};
    for (std::size_t c = 0; c < 6; ++c) tensor[c] = tensors[c].empty() ? 0 : tensors[c].at(index);
    return tensor;
}

void add(SymmetricTensor& sum, const SymmetricTensor& term, double weight = 1) {
    for (std::size_t c = 0; c < 6; ++c) sum[c] += weight * term[c];
}

double largest(const SymmetricTensor& tensor) { return std::max(std::ranges::max(tensor), -std::ranges::min(tensor)); }

double difference(SymmetricTensor a, const SymmetricTensor& b) {
    add(a, b, -1);
    return largest(a);
}

/// The diagonal of N for a uniformly magnetised grid, averaged over its cells.
Vector mean_factors(const Grid& grid) {
    const Tensors tensors = demag_tensor(grid);
    SymmetricTensor mean{};
    for (std::size_t i = 0; i < grid.count(); ++i) {
        const Offset offset = offset_of(grid, i);
        double share = 1;  // of the cells that have a partner at this offset, of either sign
        for (std::size_t axis = 0; axis < 3; ++axis) {
            if (grid.periodic[axis] || offset[axis] == 0) continue;
            share *= 2 * (1 - static_cast<double>(offset[axis]) / static_cast<double>(grid.cells[axis]));
        }
        add(mean, at(grid, tensors, offset), share);
    }
    return {mean[0], mean[1], mean[2]};
}

/// Edges that differ by up to 100 times, in any unit of length.
Vector random_cell(test::Random& random) {
    Vector size{};
    for (double& edge : size) edge = std::pow(10, random.real(-1, 1));
    return scaled(size, std::pow(10, random.real(-10, 1)));
}

Grid random_grid(test::Random& random) {
    Grid grid{.cell_size = random_cell(random)};
    for (std::size_t& cells : grid.cells) cells = random.integer(1, 5);
    if (random.coin()) grid.cells[random.integer(0, 2)] = random.integer(6, 300);  // often several blocks
    return grid;
}

}  // namespace

TEST_CASE("The demagnetising tensor matches Newell's formulae in 60 digits", "[llg][demag]") {
    const io::Table table = io::read_table(FIELDKILN_SOURCE_DIR "/tests/data/newell_tensor.csv");
    REQUIRE(!table["dx"].empty());
    for (std::size_t row = 0; row < table["dx"].size(); ++row) {
        const auto value = [&](const char* name) { return table[name][row]; };
        const Offset offset{std::lround(value("i")), std::lround(value("j")), std::lround(value("k"))};
        const SymmetricTensor expected{value("Nxx"), value("Nyy"), value("Nzz"),
                                       value("Nxy"), value("Nxz"), value("Nyz")};
        CAPTURE(row);
        CHECK(difference(cell_tensor({value("dx"), value("dy"), value("dz")}, offset), expected) <
              tolerance * largest(expected));
    }
}

TEST_CASE("A cell's tensor has trace 1 with itself, 0 with others, and is the mean over its halves", "[llg][demag]") {
    test::Random random(1);
    for (int trial = 0; trial < 1000; ++trial) {
        const Vector size = random_cell(random);
        Offset offset{};
        for (std::ptrdiff_t& n : offset) n = std::lround(std::sinh(random.real(-1, 1) * (trial % 10)));
        CAPTURE(size, offset);
        const SymmetricTensor whole = cell_tensor(size, offset);
        CHECK_THAT(whole[0] + whole[1] + whole[2], WithinAbs(offset == Offset{} ? 1 : 0, tolerance * largest(whole)));

        const std::size_t axis = random.integer(0, 2);
        Vector half = size;
        half[axis] /= 2;
        SymmetricTensor halves{};
        for (const int shift : {-1, 0, 0, 1}) {
            Offset between = offset;
            between[axis] = 2 * offset[axis] + shift;
            add(halves, cell_tensor(half, between), 0.5);
        }
        CHECK(difference(halves, whole) < tolerance * largest(whole));
    }
}

TEST_CASE("An open grid holds the cell tensor of each offset, without the components that vanish", "[llg][demag]") {
    test::Random random(2);
    for (int trial = 0; trial < 30; ++trial) {
        const Grid grid = random_grid(random);
        CAPTURE(grid.cells, grid.cell_size);
        const Tensors tensors = demag_tensor(grid);
        for (std::size_t c = 0; c < 6; ++c) {
            const auto flat = [&](std::size_t axis) { return odd(c, axis) && grid.cells[axis] == 1; };
            CHECK(tensors[c].size() == (flat(0) || flat(1) || flat(2) ? 0 : grid.count()));
        }
        for (int sample = 0; sample < 30; ++sample) {
            const Offset offset = offset_of(grid, random.integer(0, grid.count() - 1));
            const SymmetricTensor expected = cell_tensor(grid.cell_size, offset);
            CHECK(difference(at(grid, tensors, offset), expected) < tolerance * largest(expected));
        }
    }
}

TEST_CASE("The box of standard problem 4 has the same demagnetising factors on any mesh", "[llg][demag]") {
    for (Grid grid : {Grid{{1, 1, 1}}, Grid{{128, 32, 1}}, Grid{{7, 300, 2}}, Grid{{500, 1, 3}}, Grid{{5, 2, 40}}}) {
        const Vector box{500e-9, 125e-9, 3e-9};
        for (std::size_t axis = 0; axis < 3; ++axis) grid.cell_size[axis] = box[axis] / grid.weight(axis);
        CAPTURE(grid.cells);
        CHECK(test::distance(mean_factors(grid), {0.00917967, 0.03817612, 0.95264421}) < 1e-8);  // the digits given
    }
}

TEST_CASE("Periodic axes give the factors of an infinite film, a square rod and a bulk without field", "[llg][demag]") {
    const auto check = [](const Grid& grid, const Vector& expected) {
        CAPTURE(grid.cells, grid.periodic);
        CHECK(test::distance(mean_factors(grid), expected) < tolerance);
    };
    check({{1, 1, 1}, {100, 100, 0.5}, {true, true, false}}, {0, 0, 1});
    check({{1, 1, 100}, {1, 1, 1}, {true, true, false}}, {0, 0, 1});
    check({{3, 300, 2}, {5, 5, 200}, {false, true, true}}, {1, 0, 0});
    check({{1, 1, 1}, {1, 1, 0.01}, {false, false, true}}, {0.5, 0.5, 0});
    check({{600, 4, 3}, {1, 2, 200}, {false, true, false}}, {0.5, 0, 0.5});
    check({{5, 1, 40}, {2, 3, 5}, {true, true, true}}, {0, 0, 0});
}

TEST_CASE("A periodic tensor has exact parities, and a doubled box folds onto it", "[llg][demag]") {
    test::Random random(3);
    for (int trial = 0; trial < 100; ++trial) {
        Grid grid = random_grid(random);
        const std::size_t axis = random.integer(0, 2);
        for (bool& periodic : grid.periodic) periodic = random.coin();
        grid.periodic[axis] = true;
        Grid doubled = grid;
        doubled.cells[axis] *= 2;
        CAPTURE(grid.cells, grid.cell_size, grid.periodic, axis);
        const Tensors once = demag_tensor(grid);
        const Tensors twice = demag_tensor(doubled);
        const auto period = static_cast<std::ptrdiff_t>(grid.cells[axis]);
        double error = 0;
        bool symmetric = true;
        for (std::size_t i = 0; i < grid.count(); ++i) {
            const Offset offset = offset_of(grid, i);
            Offset image = offset;
            image[axis] += period;
            SymmetricTensor folded = at(doubled, twice, offset);
            add(folded, at(doubled, twice, image));
            error += difference(folded, at(grid, once, offset));

            image[axis] = (period - offset[axis]) % period;
            SymmetricTensor mirrored = at(grid, once, image);
            for (std::size_t c = 0; c < 6; ++c) mirrored[c] *= odd(c, axis) ? -1 : 1;
            symmetric = symmetric && mirrored == at(grid, once, offset);
        }
        CHECK(error < tolerance);
        CHECK(symmetric);
    }
}

TEST_CASE("A periodic axis sums the cell tensor over all images", "[llg][demag]") {
    const Grid grid{{3, 5, 2}, {2, 3, 5}, {false, true, false}};
    const auto images_within = [&](std::ptrdiff_t count) {
        SymmetricTensor sum{};
        for (std::ptrdiff_t n = -count; n <= count; ++n) add(sum, cell_tensor(grid.cell_size, {2, 1 + 5 * n, 1}));
        return sum;
    };
    // Richardson: the images left out add up to c / (count + 1/2)^2, and these two lengths are as 1 to 3.
    SymmetricTensor limit{};
    add(limit, images_within(301), 9.0 / 8);
    add(limit, images_within(100), -1.0 / 8);
    CHECK(difference(at(grid, demag_tensor(grid), {2, 1, 1}), limit) < tolerance);
}

TEST_CASE("A wave in a periodic film has the demagnetising field of theory", "[llg][demag]") {
    const double thickness = 0.4;
    const Grid grid{{12, 3, 1}, {1, 2, thickness}, {true, true, false}};
    const Tensors tensors = demag_tensor(grid);
    const double k = 2 * pi * GENERATE(1, 5) / 12;
    SymmetricTensor seen{};
    for (std::size_t i = 0; i < grid.count(); ++i) {
        add(seen, at(grid, tensors, offset_of(grid, i)), std::cos(k * static_cast<double>(i % 12)));
    }
    // A smooth wave has Nzz = (1 - exp(-q d)) / (q d) = 1 - Nxx. Cells make a staircase of it, with harmonics q.
    double zz = 0;
    for (int harmonic = -100000; harmonic <= 100000; ++harmonic) {
        const double q = std::abs(k + 2 * pi * harmonic);
        zz += std::pow(std::sin(k / 2) / (q / 2), 2) * (1 - std::exp(-q * thickness)) / (q * thickness);
    }
    CHECK(difference(seen, {1 - zz, 0, zz, 0, 0, 0}) < tolerance);
}
