#include "viewer/live_orbit.hpp"

#include <fmt/format.h>

#include "kernel/neighbours.hpp"
#include "measures/flip.hpp"
#include "model/small_angles.hpp"
#include "steppers/crossings.hpp"
#include "steppers/single_orbit.hpp"

namespace dpchaos::viewer {

using namespace detail;

struct LiveOrbit::Parts {
  SingleOrbit<Dual<double>> orbits;
  WatchedArms watched;
  Setup setup;
  Neighbours<Dual<double>, 1> tangent{orbits};
  SmallAngleMotion<double> theory{};
  std::array<double, 2> rest_turns{};
  double growth = 0;  ///< The logarithm of the tangent's, until the last step began.
  double flip_time = infinity;
  std::vector<Pair<double>> growths{{0, 0}};  ///< Times that are 0.2% apart, each with its growth.

  [[nodiscard]] Point pivot_at(double time) const {
    const Drive& drive = setup.drive;
    const double wave = wave_at(drive, time).cos;
    return {drive.shake_x * wave, drive.shake_y * wave};
  }

  void step() {
    auto vectors = tangent.now();
    growth += logarithm(normalise(vectors[0]));
    tangent.replace(vectors);
    if (orbits.time() > 1.002 * growths.back().first) growths.push_back({orbits.time(), growth});
    orbits.step();
    if (flip_time < infinity) return;
    for (std::size_t arm = 0; arm < 2; ++arm) {
      if (watched[arm]) flip_time = smaller(flip_time, flip_in_step(orbits, arm, 0).time);
    }
  }
};

LiveOrbit::LiveOrbit(const Setup& setup, const Integrator& integrator, WatchedArms watched_arms)
    : parts_(new Parts{{setup, integrator}, watched_arms, setup}),
      now_{.state = setup.start, .pivot = parts_->pivot_at(0), .small_angles = setup.start} {
  parts_->tangent.begin(0, setup);
  const NearRest near(setup);
  parts_->theory.load(0, near.k, near.start);
  parts_->rest_turns = near.turns;
}

LiveOrbit::LiveOrbit(LiveOrbit&&) noexcept = default;
LiveOrbit& LiveOrbit::operator=(LiveOrbit&&) noexcept = default;
LiveOrbit::~LiveOrbit() = default;

void LiveOrbit::advance_to(double time, int most_steps) {
  if (now_.failed || time <= now_.time) return;
  auto& orbits = parts_->orbits;
  for (int step = 0; step < most_steps && orbits.time() < time; ++step) parts_->step();
  now_.energy_error = orbits[0].energy_error(0);
  now_.failed = now_.energy_error > orbits.integrator().max_energy_error;
  if (now_.failed) return;

  now_.time = smaller(time, orbits.time());
  now_.state = orbits.state_at(now_.time);
  now_.pivot = parts_->pivot_at(now_.time);
  const Pair<double> small = parts_->theory.angles_at(now_.time);
  now_.small_angles = {add_turns(small.first, parts_->rest_turns[0]),
                       add_turns(small.second, parts_->rest_turns[1])};
  if (parts_->flip_time <= now_.time) now_.flip_time = parts_->flip_time;
}

ExponentLimit LiveOrbit::exponent() const {
  const std::vector<Pair<double>>& growths = parts_->growths;
  if (growths.size() < growth_marks) return {ExponentLimit::too_short};
  const double span = growths.back().first;
  std::array<double, growth_marks> marks{};
  for (std::size_t i = 0; i < growth_marks; ++i) {
    const double time = span * (static_cast<double>(i) / (growth_marks - 1));
    marks[i] = std::ranges::lower_bound(growths, time, {}, &Pair<double>::first)->second;
  }
  return exponent_limit(parts_->setup, marks, span);
}

std::string LiveOrbit::exponent_text() const {
  const auto [outcome, low, high] = exponent();
  if (std::isnan(low)) return "λ not known yet";
  if (outcome == ExponentLimit::at_rest) return fmt::format("λ {:.3f} 1/s", (low + high) / 2);
  if (outcome == ExponentLimit::zero_so_far) return fmt::format("λ below {:.2g} 1/s", high);
  return fmt::format("λ {:.2f} to {:.2f} 1/s", low, high);
}

}  // namespace dpchaos::viewer
