#include "sweep/ensemble.hpp"

#include <algorithm>

#include "model/momenta.hpp"
#include "model/shell.hpp"

namespace dpchaos::detail {

const Offset* Ensemble::spread_of(Key key) const {
  const auto found = std::ranges::find(spread, key, &Offset::key);
  return found == spread.end() ? nullptr : &*found;
}

bool Ensemble::draws(Key key) const {
  return shell ? quantity(key).group == Group::start : spread_of(key) != nullptr;
}

void Ensemble::draw_key(Setup& setup, const Offset& width, std::uint64_t own_seed,
                        std::size_t member, std::uint64_t attempt) const {
  const Quantity& drawn = quantity(width.key);
  if (base_sample > 0) {
    const std::size_t block = member / base_sample;
    const bool from_b = block == 1 || (block > 1 && &spread[block - 2] == &width);
    member = 2 * (member % base_sample) + (from_b ? 1 : 0);
  }
  Random random{own_seed, member, drawn.stream + (attempt << 32U)};
  double& value = setup[width.key];
  const double center = value;
  const double scale = width.beside(center);
  // The far tail of a normal cloud is drawn again where it is not physical, or where it would turn
  // an ordinary arm into a counterweight.
  const bool stays_positive =
      drawn.sign != Sign::any ? center >= 0 : drawn.group == Group::rigid && center >= 3 * scale;
  do {
    value = fma(scale, uniform ? random.centred() : random.normal(), center);
  } while (scale > 0 && stays_positive && value <= 0);
}

void Ensemble::draw(Setup& setup, std::size_t member, std::size_t cell, const Ties& ties) const {
  // Cells lie far apart among the seeds, so that none repeats another run's with a nearby seed.
  const std::uint64_t own_seed = seed + (independent ? cell * 0x9e3779b97f4a7c15U : 0);
  if (shell) {
    apply_ties(ties, setup);
    Random random{own_seed, member};
    const Coefficients<double> k = coefficients(setup.pendulum);
    setup.start = draw_from_shell(k, shell_energy(k, *shell, setup.shell), random);
    return;
  }
  const Setup center = setup;
  // A member whose formulas leave what is physical is drawn again too. One that never gets there
  // fails, as NaN.
  for (std::uint64_t attempt = 0; attempt < 100; ++attempt, setup = center) {
    for (const Offset& width : spread) {
      if (find_tie(ties, width.key) == nullptr) draw_key(setup, width, own_seed, member, attempt);
    }
    const auto is_physical = [&](const Tie& tie) {
      setup[tie.key] = tie.value_in(setup);
      if (const Offset* width = spread_of(tie.key))
        draw_key(setup, *width, own_seed, member, attempt);
      return quantity(tie.key).can_be(setup[tie.key]);
    };
    if (std::ranges::all_of(ties, is_physical)) return;
  }
  setup.start.theta1 = not_a_number;
}

}  // namespace dpchaos::detail
