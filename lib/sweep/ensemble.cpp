#include "sweep/ensemble.hpp"

#include <algorithm>

#include "model/shell.hpp"

namespace dpchaos::detail {

double Ensemble::spread_of(Key key) const {
  const auto found = std::ranges::find(spread, key, &Setting::key);
  return found == spread.end() ? 0 : found->value;
}

bool Ensemble::draws(Key key) const {
  return shell ? quantity(key).group == Group::start
               : std::ranges::count(spread, key, &Setting::key) > 0;
}

void Ensemble::draw(Setup& setup, std::size_t member) const {
  if (shell) {
    Random random{seed, member};
    const Coefficients<double> k = coefficients(setup.pendulum);
    setup.start =
        draw_from_shell(k, setup.shell * (shell == Key::energy ? 1 : upright_energy(k)), random);
  }
  for (const auto& [key, width] : spread) {
    Random random{seed, member, quantity(key).stream};
    const double center = setup[key];
    // The far tail of a normal cloud is drawn again where it is not physical.
    do {
      setup[key] = fma(width, uniform ? random.centred() : random.normal(), center);
    } while (width > 0 && quantity(key).sign != Sign::any && setup[key] <= 0);
  }
}

}  // namespace dpchaos::detail
