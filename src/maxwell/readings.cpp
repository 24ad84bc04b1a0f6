#include "readings.hpp"

namespace fieldkiln::maxwell {
namespace {

constexpr std::uint64_t row_terms = 16 * row_parts;

// For a face of unit area.
std::vector<double> face_mass(int order) {
    const mesh::Quadrature<3> rule = mesh::triangle_quadrature(2 * order);
    const Matrix values = face_values(order, rule);
    const Matrix weighted = Eigen::VectorXd::Map(rule.weights.data(), values.rows()).asDiagonal() * values;
    const Matrix mass = values.transpose().lazyProduct(weighted);
    return {mass.data(), mass.data() + mass.size()};
}

}  // namespace

ReadingPlan::ReadingPlan(const Coupling& coupling, CellRange owned, const Watch& watch, const Sources& drive) {
    for (const mesh::Location& probe : watch.probes) add_probe(coupling, owned, probe);
    for (const Port& port : watch.ports) add_port(coupling, owned, port, drive);
    linear_rows = rows.size();
    for (const Surface& surface : watch.fluxes) end_quantity(traces.add(coupling, owned, surface) / z0);
}

void ReadingPlan::add_probe(const Coupling& coupling, CellRange owned, const mesh::Location& location) {
    const int order = coupling.model().order;
    const Matrix values = values_at(order, {&location.at, 1});
    const Eigen::Matrix3d physical = to_physical(coupling.mesh(), location);
    for (int component = 0; component < 6; ++component) {
        Terms terms;
        for (Eigen::Index node = 0; node < values.cols() && owned.holds(location.cell); ++node) {
            for (int axis = 0; axis < 3; ++axis) {
                terms.emplace_back(place_of(order, owned, location.cell, node) + component / 3 * 3 + axis,
                                   values(0, node) * physical(component % 3, axis) / (component < 3 ? 1 : z0));
            }
        }
        add_linear(terms);
    }
}

void ReadingPlan::add_port(const Coupling& coupling, CellRange owned, const Port& port, const Sources& drive) {
    PortSums sums = port_sums(coupling, owned, port, drive);
    for (PortSums::Drive& part : sums.drives) drives.emplace_back(quantities, std::move(part));
    for (const Terms& quantity : sums.terms) add_linear(quantity);
}

void ReadingPlan::add_linear(const Terms& terms) {
    double largest = 0;
    for (const auto& term : terms) largest = std::max(largest, std::abs(term.second));
    for (const auto& [source, weight] : terms) {
        if (std::abs(weight) <= 1e-16 * largest) continue;
        sources.push_back(source);
        weights.push_back(weight / largest);
    }
    end_quantity(largest);
}

void ReadingPlan::end_quantity(double scale) {
    const std::uint64_t end = weights.size() + traces.places.size();
    do {
        starts.push_back(std::min(end, starts.back() + row_terms));
        rows.push_back({quantities, scale});
    } while (starts.back() < end);
    ++quantities;
}

numerics::SumShape ReadingPlan::shape() const { return numerics::SumShape::within(rows.size(), row_parts, 1 << 18); }

double ReadingPlan::bytes(runtime::Precision precision) const {
    return static_cast<double>(sizeof(std::uint64_t) * (starts.size() + starts.back()) +
                               size_of(precision) * (weights.size() + traces.frames.size() + shape().values()));
}

template <std::floating_point Real>
Readings<Real>::Readings(runtime::Device& device, const runtime::Program& program, int order, const ReadingPlan& plan)
    : quantities_(plan.quantities),
      rows_(plan.rows),
      drives_(plan.drives),
      linear_rows_(plan.linear_rows),
      nodes_(face_nodes(order)),
      starts_(monitor_table<std::uint64_t>(device, plan.starts)),
      sources_(monitor_table<std::uint64_t>(device, plan.sources)),
      weights_(monitor_table<Real>(device, plan.weights)),
      places_(monitor_table<std::uint64_t>(device, plan.traces.places)),
      frames_(monitor_table<Real>(device, plan.traces.frames)),
      mass_(monitor_table<Real>(device, face_mass(order))),
      sums_(device, "monitor readings", plan.shape()),
      read_(program, "read_monitors") {}

template <std::floating_point Real>
void Readings<Real>::queue(DeviceFields<Real> fields, double t, bool fluxes,
                           std::function<void(std::span<const double>)> receive) {
    const std::size_t rows = fluxes ? rows_.size() : linear_rows_;
    const std::size_t items = rows * row_parts;
    const std::size_t bytes = (8 + 2 * sizeof(Real)) * weights_.size() + sizeof(Real) * items +
                              (fluxes ? (8 + 6 * sizeof(Real)) * places_.size() : 0);
    const auto launch = [&](runtime::Buffer<Real>& partials, std::uint64_t offset) {
        read_.for_each(items, static_cast<double>(bytes) / static_cast<double>(items), partials, offset, fields.values,
                       starts_, sources_, weights_, std::uint64_t{weights_.size()}, places_, frames_, mass_, nodes_);
    };
    sums_.record(launch, [this, rows, t, unit = fields.unit,
                          receive = std::move(receive)](std::span<const Real> totals) {
        std::vector<double> values(quantities_);
        for (std::size_t row = 0; row < rows; ++row)
            values[rows_[row].quantity] += (row < linear_rows_ ? unit : unit * unit) * rows_[row].scale * totals[row];
        for (const auto& [voltage, drive] : drives_) {
            const double signal = drive.waveform(t - drive.delay);
            for (const int i : {0, 1}) values[voltage + i] += drive.weights[i] * signal;
        }
        receive(values);
    });
}

template class Readings<float>;
template class Readings<double>;

}  // namespace fieldkiln::maxwell
