#include <fieldkiln/maxwell/s_parameters.hpp>

#include <fmt/core.h>

#include <Eigen/LU>
#include <map>

#include <fieldkiln/runtime/error.hpp>

namespace fieldkiln::maxwell {
namespace {

using Eigen::MatrixXcd;
using Places = std::vector<Eigen::Index>;

// [port][run]
struct Waves {
    MatrixXcd in;
    MatrixXcd out;
};

Waves waves_at(std::size_t frequency, std::span<const Port> ports, std::span<const Spectra> runs) {
    Waves waves{MatrixXcd(ports.size(), runs.size()), MatrixXcd(ports.size(), runs.size())};
    for (Eigen::Index port = 0; port < waves.in.rows(); ++port) {
        const Complex root = std::sqrt(ports[port].impedance(runs.front().frequencies[frequency]));
        for (Eigen::Index run = 0; run < waves.in.cols(); ++run) {
            const auto& [voltage, current] = runs[run].ports.at(port).at(frequency);
            waves.in(port, run) = (voltage / root + current * root) / 2.0;
            waves.out(port, run) = (voltage / root - current * root) / 2.0;
        }
    }
    return waves;
}

// Solves out = S in, with S symmetric and zero between idle ports.
void add_matrix(SParameters& s, const Waves& waves, const Places& driven, const Places& idle) {
    const MatrixXcd inverse = MatrixXcd(waves.in(driven, Eigen::all)).inverse();
    const MatrixXcd in = waves.in * inverse;
    const MatrixXcd out = waves.out * inverse;
    const MatrixXcd echoes = in(idle, Eigen::all);
    const MatrixXcd back = out(idle, Eigen::all).transpose();
    MatrixXcd& matrix = s.matrices.emplace_back(MatrixXcd::Zero(in.rows(), in.rows()));
    matrix(Eigen::all, driven) = out;
    if (idle.empty()) return;
    matrix(driven, idle) = back;
    matrix(driven, driven) -= MatrixXcd(back * echoes);
    s.echo = std::max(s.echo, echoes.cwiseAbs().maxCoeff());
}

std::optional<double> line_impedance(std::span<const Port> ports) {
    const double first = ports.front().impedance(1).real();
    const auto alike = [&](const Port& port) {
        return port.kind == Port::Kind::tem && std::abs(port.impedance(1).real() / first - 1) < 1e-3;
    };
    return std::ranges::all_of(ports, alike) ? std::optional(first) : std::nullopt;
}

// One or two ports go on one line, by columns. More go by rows, each from a new line, with four entries to a line.
std::string touchstone_entries(const MatrixXcd& matrix) {
    const bool by_rows = matrix.rows() > 2;
    std::string text;
    for (Eigen::Index i = 0; i < matrix.rows(); ++i) {
        for (Eigen::Index j = 0; j < matrix.rows(); ++j) {
            if (by_rows && j % 4 == 0 && i + j > 0) text += '\n';
            const Complex entry = by_rows ? matrix(i, j) : matrix(j, i);
            text += fmt::format(" {:.10g} {:.10g}", entry.real(), 0 - entry.imag());
        }
    }
    return text;
}

}  // namespace

SParameters s_parameters(std::span<const Port> ports, std::span<const std::size_t> driven,
                         std::span<const Spectra> runs) {
    SParameters s{.driven = std::vector<bool>(ports.size())};
    for (const std::size_t port : driven) s.driven.at(port) = true;
    if (runs.empty() || driven.size() != runs.size() || std::ranges::count(s.driven, true) != std::ssize(runs))
        throw InputError("S-parameters need one run for each driven port");
    s.frequencies = runs.front().frequencies;
    s.line_impedance = line_impedance(ports);
    Places idle;
    for (Eigen::Index port = 0; port < std::ssize(ports); ++port) {
        if (!s.driven[port]) idle.push_back(port);
    }
    for (std::size_t i = 0; i < s.frequencies.size(); ++i)
        add_matrix(s, waves_at(i, ports, runs), Places(driven.begin(), driven.end()), idle);
    return s;
}

std::string touchstone(const SParameters& s) {
    std::string text = "! S-parameters from Fieldkiln\n";
    if (!s.line_impedance) text += "! Each port is referred to the impedance of its own mode; R is only nominal.\n";
    for (std::size_t port = 0; port < s.driven.size(); ++port) {
        if (!s.driven[port])
            text += fmt::format("! Port {} was not driven: entries between such ports are unknown, and 0.\n", port + 1);
    }
    text += fmt::format("# Hz S RI R {:.7g}\n", s.line_impedance.value_or(50));
    std::map<double, std::size_t> ascending;
    for (std::size_t i = 0; i < s.frequencies.size(); ++i) ascending.emplace(s.frequencies[i], i);
    for (const auto& [frequency, i] : ascending)
        text += fmt::format("{:.12g}{}\n", frequency, touchstone_entries(s.matrices[i]));
    return text;
}

}  // namespace fieldkiln::maxwell
