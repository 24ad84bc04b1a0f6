#include "tensor_spectrum.hpp"

#include <fieldkiln/llg/demag_tensor.hpp>
#include <fieldkiln/numerics/chirp.hpp>
#include <fieldkiln/runtime/parallel.hpp>
#include <optional>
#include <unsupported/Eigen/FFT>

namespace fieldkiln::llg {
namespace {

using Complex = std::complex<double>;

struct Frequency {
    std::size_t index = 0;
    int multiplicity = 1;
};

/// The transform along one axis of a function that is even or odd, and so is given from offset 0 on.
struct AxisTransform {
    std::size_t length = 1;
    std::vector<Complex> weights;          ///< of each offset
    std::vector<Frequency> frequencies;    ///< those to keep, in the order of storage
    std::optional<numerics::Chirp> chirp;  ///< if the length has no fast transform

    /// `line` has room for the transform, and starts with the function's weighted values.
    void apply(Eigen::FFT<double>& fft, std::vector<Complex>& spectrum, std::vector<Complex>& line) const {
        std::fill(line.begin() + std::ssize(weights), line.end(), 0);
        if (!chirp) return fft.fwd(spectrum, line);
        for (std::size_t j = 0; j < length; ++j) line[j] *= chirp->factors[j];
        fft.fwd(spectrum, line);
        std::ranges::transform(spectrum, chirp->filter, line.begin(), std::multiplies{});
        fft.inv(spectrum, line);
        for (std::size_t k = 0; k < frequencies.size(); ++k) spectrum[k] *= chirp->factors[k];
    }
};

/// Each offset but the first stands for its mirror image too, unless the transform wraps round and so meets it.
std::vector<Complex> weights_of(const numerics::FftShape& shape, bool wraps, double shift) {
    std::vector<Complex> weights{1};
    for (std::size_t d = 1; d < shape.filled; ++d) {
        const double angle =
            -2 * std::numbers::pi * shift * static_cast<double>(d) / static_cast<double>(shape.length());
        weights.push_back(std::polar(wraps ? 1.0 : 2.0, angle));
    }
    return weights;
}

/// Half of the frequencies, in rising order.
AxisTransform by_chirp(const numerics::FftShape& shape) {
    const std::size_t n = shape.filled;
    AxisTransform axis{n, weights_of(shape, true, 0), {}, numerics::Chirp(n, shape.length())};
    for (std::size_t k = 0; k <= n / 2; ++k) axis.frequencies.push_back({k});
    return axis;
}

/// In the order of `spectrum_index` in demag_rows.cl.
AxisTransform along_rows(const numerics::FftShape& shape) {
    if (shape.chirp) return by_chirp(shape);
    AxisTransform axis{shape.length(), weights_of(shape, shape.real_signal, shape.real_signal ? 0 : 0.25)};
    for (std::size_t i = 0; i < shape.kept(); ++i) {
        const std::size_t column = i / shape.lanes;
        const std::size_t block = column % shape.blocks();
        axis.frequencies.push_back({shape.frequency(block, column / shape.blocks() * shape.lanes + i % shape.lanes),
                                    shape.multiplicity(block)});
    }
    return axis;
}

AxisTransform half_spectrum(const numerics::FftShape& shape) {
    if (shape.chirp) return by_chirp(shape);
    AxisTransform axis{shape.length(), weights_of(shape, shape.length() == shape.filled, 0)};
    for (const std::size_t k : shape.half_spectrum()) axis.frequencies.push_back({k});
    return axis;
}

/// Transforms each row of `values`, and makes the frequency the slowest index. An odd function's spectrum is i times
/// the result.
std::vector<double> transformed(const std::vector<double>& values, const AxisTransform& axis, bool odd) {
    const std::size_t n = axis.weights.size();
    const std::size_t rows = values.size() / n;
    std::vector<double> result(rows * axis.frequencies.size());
    constexpr std::size_t together = 8;  // rows that fill a cache line of the result
    runtime::parallel_for((rows + together - 1) / together, [&](std::size_t begin, std::size_t end) {
        Eigen::FFT<double> fft;
        fft.SetFlag(Eigen::FFT<double>::Unscaled);
        std::vector<Complex> line(axis.chirp ? axis.chirp->filter.size() : axis.length);
        std::array<std::vector<Complex>, together> spectra;
        for (std::size_t first = begin * together; first < end * together; first += together) {
            const std::size_t count = std::min(together, rows - first);
            for (std::size_t r = 0; r < count; ++r) {
                for (std::size_t d = 0; d < n; ++d) line[d] = axis.weights[d] * values[(first + r) * n + d];
                axis.apply(fft, spectra[r], line);
            }
            for (std::size_t i = 0; i < axis.frequencies.size(); ++i) {
                const auto [index, multiplicity] = axis.frequencies[i];
                for (std::size_t r = 0; r < count; ++r) {
                    const Complex value = spectra[r][index];
                    result[i * rows + first + r] = multiplicity * (odd ? value.imag() : value.real());
                }
            }
        }
    });
    return result;
}

}  // namespace

template <std::floating_point Real>
std::vector<Real> tensor_spectrum(const DemagPlan& plan, double scale) {
    std::vector<AxisTransform> axes{along_rows(plan.rows)};
    if (!plan.film()) axes.push_back(half_spectrum(plan.columns));
    axes.push_back(half_spectrum(plan.product));
    for (const AxisTransform& axis : axes) scale /= static_cast<double>(axis.length);

    const std::size_t components = plan.film() ? 4 : 6;
    const std::size_t width = plan.tile_width();
    const std::size_t rows = plan.slots() / 2 + 1;
    const std::size_t kept = plan.rows.outputs();
    const std::size_t entries = axes.back().frequencies.size();
    auto tensor = demag_tensor(plan.grid);
    std::vector<Real> spectrum(plan.tensor_values());
    for (std::size_t c = 0; c < components; ++c) {
        std::vector<double> values = std::move(tensor[c]);
        if (values.empty()) continue;
        // xy, xz and yz are odd along all axes but z, y and x; their two factors of i make a sign.
        for (std::size_t a = 0; a < axes.size(); ++a) values = transformed(values, axes[a], c >= 3 && a != 5 - c);
        const double factor = c < 3 ? scale : -scale;
        runtime::parallel_for(entries * rows, [&](std::size_t begin, std::size_t end) {
            for (std::size_t k = 0; k < kept; k += width) {
                for (std::size_t line = begin; line < end; ++line) {
                    Real* const out =
                        &spectrum[(((k / width * rows + line % rows) * components + c) * entries + line / rows) *
                                  width];
                    for (std::size_t i = 0; i < std::min(width, kept - k); ++i)
                        out[i] = static_cast<Real>(factor * values[line * kept + k + i]);
                }
            }
        });
    }
    return spectrum;
}

template std::vector<float> tensor_spectrum(const DemagPlan&, double);
template std::vector<double> tensor_spectrum(const DemagPlan&, double);

}  // namespace fieldkiln::llg
