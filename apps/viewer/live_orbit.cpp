#include "viewer/live_orbit.hpp"

#include <fmt/format.h>

#include "kernel/neighbours.hpp"
#include "measures/flip.hpp"
#include "measures/registry.hpp"
#include "model/small_angles.hpp"
#include "steppers/crossings.hpp"
#include "sweep/climbing_orbit.hpp"
#include "sweep/engine.hpp"

namespace dpchaos::viewer {

using namespace detail;

struct LiveOrbit::Parts {
  /// More digits mean starting again, which after so many steps would stall the window.
  static constexpr double most_checked_steps = 20'000;

  SingleOrbit<Dual<double>> orbits;
  Run flip;
  Setup setup;
  WatchedArms watched = watched_arms(flip.requests[0]);
  std::optional<ClimbingOrbit> right{};
  double right_until = infinity;
  Neighbours<Dual<double>, 1> tangent{orbits};
  SmallAngleMotion<double> theory{};
  std::array<double, 2> rest_turns{};
  double growth = 0;  ///< The logarithm of the tangent's, until the last step began.
  double flip_time = infinity;
  int flip_digits = Now().flip_digits;
  std::vector<Pair<double>> growths{{0, 0}};  ///< Times that are 0.2% apart, each with its growth.

  [[nodiscard]] Point pivot_at(double time) const {
    const Drive& drive = setup.drive;
    const double wave = wave_at(drive, time).cos;
    return {drive.shake_x * wave, drive.shake_y * wave};
  }

  /// Moves the end of the last step onto the right orbit, once that has needed more digits.
  void correct() {
    if (!right) return;
    try {
      const State state = right->at(orbits.time());
      if (right->rung != first_rung(right->spec.integrator)) orbits[0].correct(0, state_of(state));
      if (orbits.steps() < most_checked_steps) return;
    } catch (const std::runtime_error&) {
    }
    right.reset();
    right_until = orbits.time();
  }

  /// With the bits of a cell of the map, or NaN if those are withheld.
  [[nodiscard]] double certain_flip_time() {
    Run run = flip;
    run.requests[0].duration = larger(run.requests[0].duration, flip_time + 1);
    double time = not_a_number;
    const std::vector<Variable> variables = Layout(run).variables;
    const auto bound = std::ranges::find(variables, variables[0].error_bound, &Variable::name);
    compute(Plan(std::move(run)), {.threads = 1}, [&](const Tile& tile) {
      time = tile.table.columns[0].values[0];
      const double error = tile.table.columns.at(bound - variables.begin()).values[0];
      while (flip_digits > 3 && error > time * std::pow(10, -flip_digits)) --flip_digits;
    });
    return time;
  }

  void step() {
    auto vectors = tangent.now();
    growth += logarithm(normalise(vectors[0]));
    correct();
    tangent.replace(vectors);
    if (orbits.time() > 1.002 * growths.back().first) growths.push_back({orbits.time(), growth});
    orbits.step();
    if (flip_time < infinity) return;
    for (std::size_t arm = 0; arm < 2; ++arm) {
      if (watched[arm]) flip_time = smaller(flip_time, flip_in_step(orbits, arm, 0).time);
    }
    if (flip_time < infinity && right) {
      const double certain = certain_flip_time();
      std::isnan(certain) ? right_until = smaller(right_until, flip_time) : flip_time = certain;
    }
  }
};

LiveOrbit::LiveOrbit(const Setup& setup, const Integrator& integrator, const Request& flip,
                     const Verify& verify)
    : parts_(
          new Parts{{setup, integrator},
                    {.base = setup, .integrator = integrator, .requests = {flip}, .verify = verify},
                    setup}),
      now_{.state = setup.start, .pivot = parts_->pivot_at(0), .small_angles = setup.start} {
  parts_->flip.base.momenta = {};
  if (parts_->flip.strictest_check() != Verify::Mode::no) {
    Run motion = parts_->flip;
    motion.requests = {default_request("trajectory", flip.duration)};
    parts_->right.emplace(motion);
  }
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
  now_.is_typical = now_.time >= parts_->right_until;
  now_.state = orbits.state_at(now_.time);
  now_.pivot = parts_->pivot_at(now_.time);
  const Pair<double> small = parts_->theory.angles_at(now_.time);
  now_.small_angles = {add_turns(small.first, parts_->rest_turns[0]),
                       add_turns(small.second, parts_->rest_turns[1])};
  if (parts_->flip_time <= now_.time) now_.flip_time = parts_->flip_time;
  now_.flip_digits = parts_->flip_digits;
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
  if (outcome == ExponentLimit::at_rest)
    return fmt::format("λ tends to {:.3f} 1/s", (low + high) / 2);
  if (outcome == ExponentLimit::zero_so_far) return fmt::format("λ below {:.2g} 1/s", high);
  return fmt::format("λ {:.2f} to {:.2f} 1/s", low, high);
}

}  // namespace dpchaos::viewer
