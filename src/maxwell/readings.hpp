#pragma once

#include <fieldkiln/maxwell/monitors.hpp>
#include <fieldkiln/numerics/deferred_sums.hpp>

#include "port_sums.hpp"

namespace fieldkiln::maxwell {

/// The sums that make a reading: six for each probe and two for each port, which are linear, and then the fluxes. Long
/// ones are cut into rows.
struct ReadingPlan {
    ReadingPlan(const Coupling& coupling, CellRange owned, const Watch& watch, const Sources& drive);

    struct Row {
        std::size_t quantity = 0;
        double scale = 1;  ///< to SI
    };
    std::size_t quantities = 0;
    std::vector<Row> rows;
    std::size_t linear_rows = 0;
    std::vector<std::uint64_t> starts{0};
    std::vector<std::uint64_t> sources;
    std::vector<double> weights;
    Traces traces;
    std::vector<std::pair<std::size_t, PortSums::Drive>> drives;  ///< each with the quantity of its port's voltage

    [[nodiscard]] numerics::SumShape shape() const;
    [[nodiscard]] double bytes(runtime::Precision precision) const;

private:
    using Terms = PortSums::Terms;
    void add_probe(const Coupling& coupling, CellRange owned, const mesh::Location& location);
    void add_port(const Coupling& coupling, CellRange owned, const Port& port, const Sources& drive);
    void add_linear(const Terms& terms);
    void end_quantity(double scale);
};

/// Takes those sums in one launch.
template <std::floating_point Real>
class Readings {
public:
    Readings(runtime::Device& device, const runtime::Program& program, int order, const ReadingPlan& plan);

    /// `receive` gets each quantity in SI units, during a later call. Without `fluxes`, those are zero.
    void queue(DeviceFields<Real> fields, double t, bool fluxes, std::function<void(std::span<const double>)> receive);
    void flush() { sums_.flush(); }

private:
    using Places = runtime::In<std::uint64_t>;
    using Values = runtime::In<Real>;

    std::size_t quantities_;
    std::vector<ReadingPlan::Row> rows_;
    std::vector<std::pair<std::size_t, PortSums::Drive>> drives_;
    std::size_t linear_rows_;
    std::uint32_t nodes_;
    runtime::Buffer<std::uint64_t> starts_;
    runtime::Buffer<std::uint64_t> sources_;
    runtime::Buffer<Real> weights_;
    runtime::Buffer<std::uint64_t> places_;
    runtime::Buffer<Real> frames_;
    runtime::Buffer<Real> mass_;
    numerics::DeferredSums<Real> sums_;
    runtime::Kernel<runtime::InOut<Real>, std::uint64_t, Values, Places, Places, Values, std::uint64_t, Places, Values,
                    Values, std::uint32_t, std::uint64_t, std::uint64_t>
        read_;
};

}  // namespace fieldkiln::maxwell
