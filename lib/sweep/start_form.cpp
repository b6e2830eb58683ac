#include "sweep/start_form.hpp"

#include "model/momenta.hpp"

namespace dpchaos::detail {
namespace {

SectionPoint point_on(const Section& section, const Setup& setup) {
  const Coefficients<double> k = coefficients(setup.pendulum);
  StateOf<double> angles = state_of(setup.start);
  angles[section.arm] = section.at;
  return {k,
          angles,
          section.arm,
          setup.momenta[1 - section.arm],
          shell_energy(k, section.energy, setup.shell),
          section.is_backward};
}

}  // namespace

double Section::margin(const Setup& setup) const { return point_on(*this, setup).margin; }

Ties StartForm::ties() const {
  Ties all;
  if (!section && !by_momentum[0] && !by_momentum[1]) return all;
  std::vector<Key> needs{Key::theta1, Key::theta2};
  for (const Quantity& each : quantities) {
    if (each.group == Group::pendulum || each.group == Group::rigid) needs.push_back(each.key);
  }
  for (std::size_t arm = 0; arm < 2; ++arm) {
    needs.push_back(by_momentum[arm] ? momentum_keys[arm]
                    : section        ? section->energy
                                     : start_keys[2 + arm]);
  }
  if (section)
    all.push_back({.key = start_keys[section->arm],
                   .solve = [at = section->at](const Setup& /*setup*/) { return at; }});
  for (std::size_t arm = 0; arm < 2; ++arm) {
    const auto solve = [form = *this, arm](const Setup& setup) {
      return form.section ? point_on(*form.section, setup).omega[arm]
                          : velocity_from_momenta(setup, form.by_momentum, arm);
    };
    if (section || by_momentum[arm])
      all.push_back({.key = start_keys[2 + arm], .solve = solve, .needs = needs});
  }
  return all;
}

}  // namespace dpchaos::detail
