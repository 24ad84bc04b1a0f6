// Rows of spins without demag, for the tests against closed forms.
#pragma once

#include <fieldkiln/expr/parse.hpp>

#include "plain_magnet.hpp"
#include "support/device.hpp"

namespace fieldkiln::test {

inline constexpr double gamma0 = 2.211e5;

inline expr::Value formula(const std::string& text) { return expr::parse(text, {expr::all_variables}); }

inline llg::Magnet spins(const llg::Material& material, const std::string& field, std::size_t count = 1) {
    llg::Magnet magnet{.grid = {{count, 1, 1}, {2e-9, 2e-9, 2e-9}},
                       .regions = {{llg::Parameters(material)}},
                       .demag = false,
                       .gamma0 = gamma0};
    magnet.drives.set(llg::param::field, formula(field));
    return magnet;
}

template <class Real = double>
llg::DeviceMagnet<Real> on_device(const llg::Magnet& magnet) {
    return {device(), std::make_shared<const llg::Cells>(magnet), true};
}

template <class Real>
llg::Vector first_spin(llg::DeviceMagnet<Real>& magnet) {
    return to_state(magnet.state().download())[0];
}

}  // namespace fieldkiln::test
