// The results that come from Fourier transforms, and their files.
#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <fieldkiln/maxwell/far_field.hpp>
#include <fieldkiln/maxwell/s_parameters.hpp>
#include <fieldkiln/runtime/files.hpp>
#include <nlohmann/json.hpp>
#include <numbers>
#include <ranges>

#include "results.hpp"

namespace fieldkiln::maxwell {
namespace {

using driver::Json;

void add_columns(std::vector<std::string>& columns, const std::string& name) {
    columns.insert(columns.end(), {name + ".re", name + ".im"});
}

void add_value(std::vector<double>& row, Complex value) { row.insert(row.end(), {value.real(), value.imag()}); }

/// "S21", for ports counted from 0.
std::string s_name(std::size_t to, std::size_t from, std::size_t ports) {
    return fmt::format("S{}{}{}", to + 1, ports < 10 ? "" : "_", from + 1);
}

std::string touchstone_file(const Problem& problem) {
    return fmt::format("s_parameters.s{}p", problem.watch.ports.size());
}

class Writer {
public:
    Writer(const Problem& problem, const Findings& findings, std::filesystem::path folder,
           std::vector<std::string>& warnings)
        : problem_(problem), findings_(findings), folder_(std::move(folder)), warnings_(warnings) {}

    void spectra() {
        std::vector<std::string> columns{"frequency"};
        for (const std::string& name : problem_.signal_names()) add_columns(columns, name);
        for (const std::string& name : problem_.flux_names) columns.push_back(name + ".power");
        io::TableWriter table(folder_ / spectra_file, columns);
        const Spectra& all = findings_.spectra[0];
        for (std::size_t f = 0; f < problem_.fourier_points; ++f) {
            std::vector<double> row{all.frequencies[f]};
            const Complex drive = drive_at(all.frequencies[f]);
            for (const auto& probe : all.probes) {
                for (std::size_t c = 0; c < 6; ++c) add_value(row, (c < 3 ? probe[f].e : probe[f].h)[c % 3] / drive);
            }
            for (const auto& port : all.ports) {
                for (const Complex value : {port[f].voltage, port[f].current}) add_value(row, value / drive);
            }
            for (std::size_t i = 0; i < problem_.flux_names.size(); ++i)
                row.push_back(findings_.surface_spectrum(i, f).flux() / std::norm(drive));
            table.add_row(row);
        }
        table.sync();
    }

    Json scattering_matrix() {
        std::vector<Spectra> runs = findings_.spectra;
        const auto drop_fourier = [&](auto& values) {
            values.erase(values.begin(), values.begin() + static_cast<std::ptrdiff_t>(problem_.fourier_points));
        };
        for (Spectra& run : runs) {
            drop_fourier(run.frequencies);
            std::ranges::for_each(run.ports, drop_fourier);
        }
        const SParameters s = s_parameters(problem_.watch.ports, problem_.driven, runs);
        runtime::write_file(folder_ / touchstone_file(problem_), touchstone(s));
        const std::size_t ports = problem_.watch.ports.size();
        std::vector<std::string> columns{"frequency"};
        for (const std::size_t from : problem_.driven) {
            for (std::size_t to = 0; to < ports; ++to) add_columns(columns, s_name(to, from, ports));
        }
        io::TableWriter table(folder_ / s_parameters_file, columns);
        for (std::size_t f = 0; f < s.frequencies.size(); ++f) {
            std::vector<double> row{s.frequencies[f]};
            for (const std::size_t from : problem_.driven) {
                for (const Complex entry : s.matrices[f].col(static_cast<Eigen::Index>(from)))
                    add_value(row, std::conj(entry));
            }
            table.add_row(row);
        }
        table.sync();
        if (s.echo > 0.01)
            warnings_.push_back(
                fmt::format("ports that are not driven send back up to {:.2g} of the wave, which spoils the "
                            "S-parameters; drive them all",
                            s.echo));
        return {{"file", touchstone_file(problem_)}, {"ports", ports}, {"frequencies", s.frequencies.size()}};
    }

    Json radiation() {
        io::TableWriter table = pattern_table("directivity");
        Json list = Json::array();
        for_each_far_field([&](const SurfaceSpectrum& spectrum) {
            const FarField field(*problem_.coupling, spectrum);
            const Complex drive = drive_at(spectrum.frequency);
            const auto peak = add_pattern(table, spectrum.frequency, field, drive, field.mean_square());
            list.push_back({{"frequency", spectrum.frequency},
                            {"power", field.power() / std::norm(drive)},
                            {"directivity", peak[0]},
                            {"theta", peak[1]},
                            {"phi", peak[2]}});
        });
        table.sync();
        return list;
    }

    Json cross_sections() {
        const std::vector<std::string> columns{"frequency", "scattering", "absorption", "extinction", "back"};
        io::TableWriter sections(folder_ / cross_sections_file, columns);
        io::TableWriter table = pattern_table("radar_cross_section");
        bool doubted = false;
        Json list = Json::array();
        for_each_far_field([&](const SurfaceSpectrum& spectrum) {
            drive_at(spectrum.frequency);
            const Scattering scattered(*problem_.coupling, spectrum, problem_.plane_waves[0]);
            add_pattern(table, spectrum.frequency, scattered.far_field(), 1, 1 / (4 * std::numbers::pi));
            const CrossSections areas = scattered.cross_sections();
            if (!doubted && areas.uncertainty > 0.05 * areas.extinction) {
                doubted = true;
                warnings_.push_back(fmt::format(
                    "absorption and extinction are uncertain by {:.1g} m^2 at {:.4g} Hz, where little is scattered; "
                    "that does not affect scattering and back. Raise `order` and time.end",
                    areas.uncertainty, spectrum.frequency));
            }
            const std::array row{spectrum.frequency, areas.scattering, areas.absorption, areas.extinction, areas.back};
            sections.add_row(row);
            list.emplace_back();
            for (std::size_t i = 0; i < row.size(); ++i) list.back()[columns[i]] = row[i];
        });
        sections.sync();
        table.sync();
        return list;
    }

private:
    /// The transform of the first signal, or 1. Warns once if it is too weak to divide by.
    Complex drive_at(double frequency) {
        if (problem_.signals.empty()) return 1;
        Signal signal = problem_.signals[0];
        const Complex drive = signal.transform(frequency, findings_.time, problem_.dt);
        if (!greatest_drive_) {
            signal.value = [value = signal.value](double t) { return std::abs(value(t)); };
            greatest_drive_ = std::abs(signal.transform(0, findings_.time, problem_.dt));
        }
        if (std::abs(drive) < 1e-3 * *greatest_drive_) {
            warnings_.push_back(fmt::format(
                "the waveform has almost nothing at {:.4g} Hz, so results there are unreliable; widen its band",
                frequency));
            greatest_drive_ = 0;
        }
        return drive;
    }

    template <class Action>
    void for_each_far_field(const Action& action) const {
        const std::size_t last = problem_.watch.transforms.size() - 1;
        for (std::size_t f = 0; f < problem_.watch.transforms[last].frequencies.size(); ++f)
            action(findings_.surface_spectrum(last, f));
    }

    io::TableWriter pattern_table(const std::string& measure) const {
        return {folder_ / far_field_file,
                {"frequency", "theta", "phi", "rEtheta.re", "rEtheta.im", "rEphi.re", "rEphi.im", measure}};
    }

    /// The measure is the square of the amplitude over `unit`. Returns the greatest, with its theta and phi.
    std::array<double, 3> add_pattern(io::TableWriter& table, double frequency, const FarField& field, Complex drive,
                                      double unit) const {
        constexpr double degree = std::numbers::pi / 180;
        const auto angles = std::views::cartesian_product(problem_.pattern->phi, problem_.pattern->theta);
        std::vector<Point> directions;
        for (const auto [phi, theta] : angles) directions.push_back(spherical_axes(theta * degree, phi * degree)[0]);
        std::array<double, 3> peak{};
        for (const auto& [at, e] : std::views::zip(angles, field.amplitudes(directions))) {
            const auto [phi, theta] = at;
            const auto [out, down, round] = spherical_axes(theta * degree, phi * degree);
            std::vector<double> row{frequency, theta, phi};
            for (const Point& axis : {down, round})
                add_value(row, (e[0] * axis[0] + e[1] * axis[1] + e[2] * axis[2]) / drive);
            row.push_back((std::norm(e[0]) + std::norm(e[1]) + std::norm(e[2])) / unit);
            table.add_row(row);
            if (row.back() > peak[0]) peak = {row.back(), theta, phi};
        }
        return peak;
    }

    const Problem& problem_;
    const Findings& findings_;
    std::filesystem::path folder_;
    std::vector<std::string>& warnings_;
    std::optional<double> greatest_drive_;  ///< the integral of the first signal's size
};

}  // namespace

std::vector<std::string> result_files(const Problem& problem) {
    std::vector<std::string> files;
    if (problem.fourier_points > 0) files.emplace_back(spectra_file);
    if (!problem.driven.empty()) files.insert(files.end(), {touchstone_file(problem), s_parameters_file});
    if (problem.pattern) files.emplace_back(far_field_file);
    if (problem.pattern && !problem.plane_waves.empty()) files.emplace_back(cross_sections_file);
    return files;
}

void add_spectral_results(const Problem& problem, const Findings& findings, const std::filesystem::path& folder,
                          Json& results, std::vector<std::string>& warnings) {
    Writer writer(problem, findings, folder, warnings);
    if (problem.fourier_points > 0) writer.spectra();
    if (!problem.driven.empty()) results["s_parameters"] = writer.scattering_matrix();
    if (problem.pattern && problem.plane_waves.empty()) results["far_field"] = writer.radiation();
    if (problem.pattern && !problem.plane_waves.empty()) results["cross_sections"] = writer.cross_sections();
}

}  // namespace fieldkiln::maxwell
