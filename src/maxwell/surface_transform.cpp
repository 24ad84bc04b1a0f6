#include "surface_transform.hpp"

namespace fieldkiln::maxwell {
namespace {

Traces traces_of(const Coupling& coupling, CellRange owned, const Surface& surface) {
    Traces traces;
    traces.add(coupling, owned, surface);
    return traces;
}

// In turns per tick, with 64 bits after the point.
std::vector<std::uint64_t> rates_of(std::span<const double> frequencies, double ticks_per_second) {
    std::vector<std::uint64_t> rates;
    for (const double frequency : frequencies)
        rates.push_back(static_cast<std::uint64_t>(std::ldexp(frequency / ticks_per_second, 64)));
    return rates;
}

template <class Real>
std::vector<Real> part_of(const runtime::Buffer<Real>& buffer, std::size_t first, std::size_t count) {
    std::vector<Real> values(count);
    buffer.download(values, first);
    return values;
}

// `parts` are along the tangents of the straight face, and `physical` takes those to the true face.
ComplexPoint field_of(const std::array<Vector, 2>& tangents, const Eigen::Matrix3d& physical, const Vector& normal,
                      std::span<const Complex> parts, double scale) {
    ComplexPoint field{};
    for (int i = 0; i < 2; ++i) {
        const Vector along = physical * tangents[i];
        const Vector tangential = scale * (along - along.dot(normal) * normal);
        for (int axis = 0; axis < 3; ++axis) field[axis] += parts[i] * tangential[axis];
    }
    return field;
}

}  // namespace

double transform_bytes(int order, const Watch::Transform& transform, runtime::Precision precision) {
    const auto traces = static_cast<double>(transform.surface.sides.size() * face_nodes(order));
    return traces *
           static_cast<double>(8 + 4 * size_of(precision) * (history_length + 4 * transform.frequencies.size()));
}

template <std::floating_point Real>
SurfaceTransform<Real>::SurfaceTransform(runtime::Device& device, const runtime::Program& program,
                                         const Coupling& coupling, CellRange owned, const Watch::Transform& transform)
    : coupling_(coupling),
      traces_(traces_of(coupling, owned, transform.surface)),
      ticks_per_second_(2 * std::ranges::max(transform.frequencies)),
      places_(monitor_table<Count>(device, traces_.places)),
      frames_(monitor_table<Real>(device, traces_.frames)),
      rates_(monitor_table<Count>(device, rates_of(transform.frequencies, ticks_per_second_))),
      history_(device, "surface samples", history_length * 4 * places_.size()),
      phases_(device, "surface phases", history_length * 2 * rates_.size()),
      sums_(device, "surface transforms", 4 * rates_.size() * 4 * places_.size()),
      keep_(program, "keep_traces"),
      transform_(program, "transform_traces") {
    for (runtime::Buffer<Real>* buffer : {&history_, &phases_, &sums_}) buffer->fill(0);
}

template <std::floating_point Real>
void SurfaceTransform<Real>::add(const runtime::Buffer<Real>& fields, std::uint64_t earlier, double t, double weight) {
    const auto slot = static_cast<std::uint32_t>(earlier % history_length);
    const Count traces = places_.size();
    const Count frequencies = rates_.size();
    keep_.for_each(std::max(traces, frequencies), 8 + 10 * sizeof(Real), history_, phases_, slot, fields, places_,
                   frames_, static_cast<std::uint32_t>(face_nodes(coupling_.model().order)), traces, rates_,
                   frequencies, static_cast<Count>(std::ldexp(t * ticks_per_second_, 32)),
                   static_cast<Real>(weight * ticks_per_second_));
    if (slot + 1 < history_length) return;
    transform_.for_each(4 * traces, static_cast<double>(sizeof(Real) * (history_length + 8 * frequencies)), sums_,
                        history_, phases_, frequencies);
}

template <std::floating_point Real>
std::vector<Complex> SurfaceTransform<Real>::coefficients(std::size_t frequency, std::uint64_t samples) const {
    const std::size_t count = 4 * places_.size();
    const std::size_t waiting = samples % history_length;
    const std::vector<Real> sums = part_of(sums_, 4 * frequency * count, 4 * count);
    const std::vector<Real> history = part_of(history_, 0, waiting * count);
    const std::vector<Real> phases = part_of(phases_, 2 * frequency * history_length, 2 * waiting);
    std::vector<Complex> values(count);
    for (std::size_t i = 0; i < count; ++i) {
        values[i] = Complex(sums[i], sums[2 * count + i]) - Complex(sums[count + i], sums[3 * count + i]);
        for (std::size_t slot = 0; slot < waiting; ++slot)
            values[i] += Complex(phases[2 * slot], phases[2 * slot + 1]) * double{history[slot * count + i]};
        values[i] /= ticks_per_second_;
    }
    return values;
}

template <std::floating_point Real>
std::vector<SurfaceSpectrum::Sample> SurfaceTransform<Real>::at(std::size_t frequency, std::uint64_t samples,
                                                                double unit) const {
    const mesh::Tetrahedra& mesh = coupling_.mesh();
    const mesh::Quadrature<3> rule = mesh::triangle_quadrature(2 * coupling_.model().order + 2);
    const Matrix basis = face_values(coupling_.model().order, rule);
    const std::vector<Complex> values = coefficients(frequency, samples);
    std::vector<SurfaceSpectrum::Sample> found;
    for (const Complex* own = values.data(); const Surface::Side& side : traces_.sides) {
        const std::array<Vector, 2> tangents = tangents_of(mesh, side);
        for (Eigen::Index row = 0; const FacePoint& point : points_on(mesh, side.face, rule)) {
            std::array<Complex, 4> parts{};
            for (Eigen::Index i = 0; i < 4 * basis.cols(); ++i) parts[i % 4] += basis(row, i / 4) * own[i];
            const Eigen::Matrix3d physical = to_physical(mesh, point.location);
            const Vector normal = point.area.normalized();
            found.push_back({side.face.cell,
                             point_of(point.position),
                             point_of(side.sign * point.area),
                             {field_of(tangents, physical, normal, std::span(parts).first(2), unit),
                              field_of(tangents, physical, normal, std::span(parts).last(2), unit / z0)}});
            ++row;
        }
        own += 4 * basis.cols();
    }
    return found;
}

template <std::floating_point Real>
void SurfaceTransform<Real>::save(io::Checkpoint& checkpoint, const std::string& prefix) const {
    checkpoint.put(prefix + "history", history_.download());
    checkpoint.put(prefix + "phases", phases_.download());
    checkpoint.put(prefix + "sums", sums_.download());
}

template <std::floating_point Real>
void SurfaceTransform<Real>::restore(const io::Checkpoint& checkpoint, const std::string& prefix) {
    history_.upload(checkpoint.get<Real>(prefix + "history", history_.size()));
    phases_.upload(checkpoint.get<Real>(prefix + "phases", phases_.size()));
    sums_.upload(checkpoint.get<Real>(prefix + "sums", sums_.size()));
}

template class SurfaceTransform<float>;
template class SurfaceTransform<double>;

}  // namespace fieldkiln::maxwell
