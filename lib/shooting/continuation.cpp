#include "shooting/continuation.hpp"

#include <algorithm>
#include <map>

#include "model/small_angles.hpp"
#include "numeric/bracket.hpp"

namespace dpchaos::detail {
namespace {

// Limits on the work for one family.
constexpr std::size_t most_steps = 4000;
constexpr std::size_t most_segments_in_family = 200;
/// The monodromy matrix is a product over the segments, and must stay far from overflow.
constexpr double largest_stability = 1e100;

// Steps of arclength, relative to the orbit's size.
constexpr double first_step = 0.01;
/// A longer step could carry a small orbit through its equilibrium.
constexpr double longest_step = 0.3;
/// A step that fails at this length has met a singular point, which halving will not pass.
constexpr double shortest_step = 1e-8;
/// A step this short may change the stability by any amount, or a very steep one would stall it.
constexpr double short_step = 1e-3;

/// In rad. Steps must be short against a turn, so that they sample each wave of the stability.
constexpr double longest_step_in_angle = 0.04;
/// The tangent may turn by 11 degrees in a step. More suggests a jump onto another family.
constexpr double least_cosine_of_turn = 0.98;
/// A step that changes the stability s by this times 1 + |s| could hide a pair of bifurcations.
constexpr double abrupt_change = 0.4;
/// A step that changes it by less than this times 1 + |s| is followed by a longer one.
constexpr double gentle_change = 0.1;
constexpr double step_growth = 1.5;
/// A segment whose Jacobian has this norm is halved, or Newton's method would hardly converge.
constexpr double largest_segment_norm = 300;

/// A closed orbit of the family, and the family's unit tangent there.
struct Solution {
  SegmentedOrbit orbit;
  Variation direction;
};

/// By arclength. An orbit that has been remeshed is there twice, at the same arclength.
using Solutions = std::multimap<double, Solution>;
using Entry = Solutions::iterator;

bool turns_back(const Solution& from, const Solution& to) {
  return (from.direction.energy > 0) != (to.direction.energy > 0);
}

class Continuation {
 public:
  Continuation(const Shooter& shooter, double goal) : shooter_(shooter), goal_(goal) {}

  Task<FamilyOrbits> run(SegmentedOrbit first, std::size_t points, double junction) {
    FamilyOrbits family;
    SegmentedOrbit orbit = co_await shooter_.remesh(first, shooter_.segment_time(first.energy));
    const Shooter::Newton how{.longest_correction = 0.3 * orbit.size()};
    if (!co_await shooter_.close(orbit, how)) {
      family.health = orbit.health();
      co_return family;
    }
    // The direction of rising energy picks out the tangent, which is then turned towards the goal.
    Variation rise{{}, std::vector<double>(orbit.segments.size())};
    for (const Segment& segment : orbit.segments) rise.starts.push_back(segment.start.tangents[2]);
    rise.scale(1 / sqrt(inner(orbit, rise, rise)));
    Variation direction = shooter_.family_direction(orbit, rise);
    const bool leaves = (goal_ - junction) * (goal_ - orbit.energy) > 0;
    if ((direction.energy > 0) != (leaves ? orbit.energy > junction : goal_ > orbit.energy))
      direction.scale(-1);
    solutions_.emplace(0, Solution{orbit, direction});

    family.end = orbit.energy == goal_ ? FamilyEnd::reached_energy : co_await follow();
    co_await refine_near_extrema();
    family.bifurcations = co_await find_bifurcations();
    co_await truncate(family);
    const double length = last()->first;
    for (std::size_t i = 0; i + 1 < points && length > 0; ++i) {
      const double arclength = length * static_cast<double>(i) / static_cast<double>(points - 1);
      const std::optional<Solution> solution = co_await solve_at(arclength);
      if (solution) family.orbits.push_back(member(arclength, solution->orbit));
    }
    family.orbits.push_back(member(length, last()->second.orbit));
    family.last = last()->second.orbit;
    for (const auto& [arclength, solution] : solutions_)
      family.health.energy_error =
          larger(family.health.energy_error, solution.orbit.health().energy_error);
    co_return family;
  }

 private:
  Entry last() { return std::prev(solutions_.end()); }

  static Member member(double arclength, const SegmentedOrbit& orbit) {
    return {arclength, orbit.energy, orbit.period(), orbit.stability, orbit.state()};
  }

  /// One step of pseudo-arclength continuation: adds `predictor`, and corrects orthogonally to it.
  Task<std::optional<Solution>> predict_and_correct(SegmentedOrbit orbit, Variation predictor,
                                                    double longest_correction) const {
    const double length = sqrt(inner(orbit, predictor, predictor));
    shooter_.apply(orbit, predictor);
    predictor.scale(1 / length);
    const Shooter::Newton how{.orthogonal_to = &predictor,
                              .records_returns = true,
                              .longest_correction = longest_correction + 1e4 * shooter_.noise};
    if (!co_await shooter_.close(orbit, how)) co_return std::nullopt;
    Variation direction = shooter_.family_direction(orbit, predictor);
    co_return Solution{std::move(orbit), std::move(direction)};
  }

  /// Predicts by linear interpolation between the solutions on either side.
  Task<std::optional<Solution>> solve_at(double arclength) {
    const auto after = solutions_.upper_bound(arclength);
    const auto before = std::prev(after);
    if (before->first == arclength) co_return before->second;
    Variation predictor = shooter_.between(before->second.orbit, after->second.orbit);
    predictor.scale((arclength - before->first) / (after->first - before->first));
    co_return co_await predict_and_correct(before->second.orbit, predictor,
                                           after->first - before->first + 1e-6);
  }

  Task<std::optional<Entry>> add_solution(double arclength) {
    if (const auto known = solutions_.find(arclength); known != solutions_.end()) co_return known;
    std::optional<Solution> solution = co_await solve_at(arclength);
    if (!solution) co_return std::nullopt;
    co_return solutions_.emplace(arclength, std::move(*solution));
  }

  /// Finds where `quantity` has this value between two solutions. It keeps each one that it tries.
  Task<Entry> locate(Entry from, Entry to, double SegmentedOrbit::*quantity, double value) {
    const auto excess = [&](Entry solution) { return solution->second.orbit.*quantity - value; };
    Bracket bracket({from->first, excess(from)}, {to->first, excess(to)});
    Entry best = abs(excess(from)) < abs(excess(to)) ? from : to;
    for (int tries = 0; tries < 60 && abs(excess(best)) > 1e-10 * abs(value); ++tries) {
      const std::optional<Entry> found = co_await add_solution(bracket.next());
      if (!found) break;
      bracket.narrow({(*found)->first, excess(*found)});
      if (abs(excess(*found)) < abs(excess(best))) best = *found;
      if (bracket.move() < 1e-14 * to->first) break;
    }
    co_return best;
  }

  /// Shortens the last step so that it ends at exactly this energy. Returns false, and keeps the
  /// step, if the orbit there does not close or has another period. A `period` of NaN matches any.
  Task<bool> end_at(double energy, double period) {
    const auto near = co_await locate(std::prev(last()), last(), &SegmentedOrbit::energy, energy);
    SegmentedOrbit orbit = near->second.orbit;
    if (abs(orbit.period() / period - 1) > 1e-6) co_return false;
    Variation none = near->second.direction;
    none.scale(0);
    orbit.energy = energy;
    shooter_.apply(orbit, none);
    const Shooter::Newton how{.longest_correction = 0.1 * orbit.size()};
    if (!co_await shooter_.close(orbit, how)) co_return false;
    near->second.orbit = orbit;
    solutions_.erase(std::next(near), solutions_.end());
    co_return true;
  }

  /// 1 if a stability is surely above 1, and -1 if it is surely below. Otherwise 0: beside a
  /// junction the orbits are ill defined, and their stability is far noisier than elsewhere.
  [[nodiscard]] double side_of_one(double stability) const {
    const double margin = 1e-6 + 1e4 * shooter_.noise;
    return stability > 1 + margin ? 1 : stability < 1 - margin ? -1 : 0;
  }

  /// Nothing if the step is accepted. Otherwise, how the family ends if no shorter one is either.
  [[nodiscard]] std::optional<FamilyEnd> rejection(const Solution& from,
                                                   const std::optional<Solution>& to,
                                                   double step) const {
    if (!to || !(inner(from.orbit, from.direction, to->direction) > least_cosine_of_turn))
      return FamilyEnd::lost;
    const double before = from.orbit.stability;
    const double after = to->orbit.stability;
    if (turns_back(from, *to)) {
      // At a fold the stability passes 1. If it only touches 1, the family has met the one that it
      // branches from, and what follows are the same orbits or their mirror images.
      if (side_of_one(after) * side_ >= 0) return FamilyEnd::joins_another_family;
      // The energy may have passed the goal and come back, unless the step is too short to matter.
      constexpr double negligible_step = 1e-6;
      const double to_goal = (goal_ - from.orbit.energy) / from.direction.energy;
      if (to_goal > 0 && to_goal < step && step > negligible_step) return FamilyEnd::lost;
    }
    const bool is_abrupt =
        abs(after - before) > abrupt_change * (1 + smaller(abs(before), abs(after)));
    if (is_abrupt && step > short_step * from.orbit.size()) return FamilyEnd::lost;
    return std::nullopt;
  }

  /// The relative length below which a rejected step is not halved again.
  [[nodiscard]] double shortest_step_before(FamilyEnd end) const {
    // Where two families meet, the stability leaves 1 only with the square of the distance. Any
    // nearer, its noise would pass for a fold.
    return end == FamilyEnd::lost ? shortest_step : 5e-4 + sqrt(100 * shooter_.noise);
  }

  /// Ends the family inside the last step, if that passed the goal or came back to the first orbit.
  Task<std::optional<FamilyEnd>> end_within_step(double before, double after) {
    const auto passes = [&](double energy) {
      return before != energy && (before < energy) != (after < energy);
    };
    if (passes(goal_) || after == goal_)
      co_return co_await end_at(goal_, not_a_number) ? FamilyEnd::reached_energy : FamilyEnd::lost;
    const Member first = member(0, solutions_.begin()->second.orbit);
    const bool is_towards_goal = (after > before) == (goal_ > first.energy);
    if (passes(first.energy) && is_towards_goal && co_await end_at(first.energy, first.period))
      co_return FamilyEnd::repeats_itself;
    co_return std::nullopt;
  }

  /// A family that runs into an equilibrium either shrinks onto it, or lingers there ever longer.
  [[nodiscard]] std::optional<FamilyEnd> end_at_equilibrium(const Solution& solution) const {
    // Relative to the equilibrium's energy, which the family itself never quite reaches.
    const double near = 1e-5 + 1e4 * shooter_.noise;
    constexpr double small_orbit = 0.1;  // In rad. One that lingers still makes whole swings.
    // Of d log(period) / d log(energy), which is about 1 for an orbit that only shares that energy.
    constexpr double diverging = 1e3;
    const auto& [orbit, direction] = solution;
    const double growth =
        direction.period() / orbit.period() * abs(orbit.energy / direction.energy);
    for (const double saddle : saddle_energies(shooter_.k)) {
      const double excess = orbit.energy - saddle;
      const bool reaches_goal_first = (goal_ - saddle) * (orbit.energy - goal_) > 0;
      if (abs(excess) > near * saddle || excess * direction.energy > 0 || reaches_goal_first)
        continue;
      if (orbit.size() < small_orbit) return FamilyEnd::shrinks_to_equilibrium;
      if (growth > diverging) return FamilyEnd::period_diverges;
    }
    return std::nullopt;
  }

  /// How far an orbit is from being a multiple cover: a shorter orbit, gone round several times.
  /// It is infinite unless the orbit comes back near its start within a period.
  [[nodiscard]] double gap_to_cover(const SegmentedOrbit& orbit) const {
    double least = infinity;
    double began = 0;
    for (const Segment& segment : orbit.segments) {
      for (const OrbitPoint& approach : segment.approaches) {
        const double rounds = orbit.period() / (began + approach.time);
        const double gap = shooter_.distance(orbit.state(), approach.state) / orbit.size();
        // The bounds leave out the orbit's own end and its own start.
        if (rounds > 1.5 && rounds < 100)
          least = smaller(gap + abs(rounds - std::round(rounds)), least);
      }
      began += segment.time;
    }
    return least;
  }

  /// The length of the step after this one, or nothing if the family has become a multiple cover.
  [[nodiscard]] std::optional<double> next_step(const SegmentedOrbit& from,
                                                const SegmentedOrbit& to, double step) const {
    // A step onto a cover could go on along the shorter orbit's family. So each goes only half of
    // the way, until both the gap and the way that is left are small.
    constexpr double small_gap = 2e-3;
    constexpr double short_way = 1e-2;
    const double gap = gap_to_cover(to);
    const double closed_by = gap_to_cover(from) - gap;
    const double halfway =
        closed_by > 0 && closed_by < infinity ? 0.5 * step * gap / closed_by : infinity;
    if (gap < small_gap && halfway < short_way * to.size()) return std::nullopt;

    // In a fast rotation the arclength is mostly velocity, so steps may grow with the speed.
    const double spin =
        shooter_.context.tau * larger(abs(to.state().omega1), abs(to.state().omega2));
    const double longest =
        smaller(longest_step * to.size(), longest_step_in_angle * larger(1.0, spin / 2));
    const double change = abs(to.stability - from.stability) / (1 + abs(from.stability));
    return smaller(change < gentle_change ? step_growth * step : step, smaller(longest, halfway));
  }

  /// Steps along the family until it ends.
  Task<FamilyEnd> follow() {
    // After a fold the energy can move away from the goal for ever.
    const double highest_energy = 2 * larger(last()->second.orbit.energy, goal_);
    double step = first_step * last()->second.orbit.size();
    for (std::size_t taken = 0, folds = 0; taken < most_steps && folds <= most_bifurcations;
         ++taken) {
      const auto& [arclength, from] = *last();
      const double side = side_of_one(from.orbit.stability);
      if (side != 0) side_ = side;
      Variation predictor = from.direction;
      predictor.scale(step);
      // Corrections that are short against the step keep Newton's method on this family.
      std::optional<Solution> tried =
          co_await predict_and_correct(from.orbit, predictor, 0.3 * step);
      if (const std::optional<FamilyEnd> end = rejection(from, tried, step)) {
        step /= 2;
        if (step >= shortest_step_before(*end) * from.orbit.size()) continue;
        // A singular point at which the stability has come to 1 is a junction.
        co_return side == 0 && side_ != 0 ? FamilyEnd::joins_another_family : *end;
      }
      const Solution& to = solutions_.emplace(arclength + step, std::move(*tried))->second;
      folds += turns_back(from, to) ? 1 : 0;

      std::optional<FamilyEnd> end = co_await end_within_step(from.orbit.energy, to.orbit.energy);
      if (!end) end = end_at_equilibrium(to);
      if (end) co_return *end;
      if (to.orbit.energy > highest_energy) co_return FamilyEnd::turns_away;
      const std::optional<double> next = next_step(from.orbit, to.orbit, step);
      if (!next) co_return FamilyEnd::joins_another_family;
      step = *next;
      if (to.orbit.segments.size() > most_segments_in_family ||
          abs(to.orbit.stability) > largest_stability)
        break;
      if (!co_await adapt_mesh()) co_return FamilyEnd::lost;
    }
    co_return FamilyEnd::limit_reached;
  }

  /// Remeshes the last orbit if a segment is too long or too short. False if it no longer closes.
  Task<bool> adapt_mesh() {
    const auto& [arclength, solution] = *last();
    double usual = smaller(segment_scale_ * shooter_.segment_time(solution.orbit.energy),
                           solution.orbit.period());
    const std::vector<Segment>& segments = solution.orbit.segments;
    for (std::size_t n = 0; n < segments.size(); ++n) {
      // A light arm magnifies errors far faster than `segment_time` assumes.
      const Segment& next = segments[(n + 1) % segments.size()];
      if (TransverseJacobian::of(segments[n].end, next).norm() < largest_segment_norm ||
          segment_scale_ < 0.05)
        continue;
      usual = segments[n].time / 2;
      segment_scale_ = usual / shooter_.segment_time(solution.orbit.energy);
    }
    const auto is_even = [usual](const Segment& segment) {
      return segment.time > 0.3 * usual && segment.time < 1.5 * usual;
    };
    if (std::ranges::all_of(solution.orbit.segments, is_even)) co_return true;
    SegmentedOrbit orbit = co_await shooter_.remesh(solution.orbit, usual);
    // Only the first start and the period are common to both meshes.
    Variation like = Variation::zero(orbit.segments.size());
    like.starts[0] = solution.direction.starts[0];
    like.times[0] = solution.direction.period();
    const Shooter::Newton how{.orthogonal_to = &like, .longest_correction = 0.01 * orbit.size()};
    if (!co_await shooter_.close(orbit, how)) co_return false;
    solutions_.emplace(arclength, Solution{orbit, shooter_.family_direction(orbit, like)});
    co_return true;
  }

  /// The stability can cross 1 or -1 and come back within one step. So solutions are added around
  /// each of its extrema that is near those values, and just inside both ends of the family.
  Task<bool> refine_near_extrema() {
    if (solutions_.size() < 2) co_return false;
    co_await add_solution(0.01 * solutions_.upper_bound(0)->first);
    co_await add_solution(0.99 * last()->first +
                          0.01 * std::prev(solutions_.lower_bound(last()->first))->first);
    std::vector<Entry> steps;
    for (auto solution = solutions_.begin(); solution != solutions_.end();
         solution = solutions_.upper_bound(solution->first))
      steps.push_back(solution);
    for (std::size_t i = 1; i + 1 < steps.size(); ++i)
      co_await refine_extremum(steps[i - 1], steps[i], steps[i + 1]);
    co_return true;
  }

  /// A golden-section search, until it is known whether the extremum crosses 1 or -1.
  Task<bool> refine_extremum(Entry left, Entry top, Entry right) {
    const double sign = top->second.orbit.stability > left->second.orbit.stability ? 1 : -1;
    const auto height = [sign](Entry solution) { return sign * solution->second.orbit.stability; };
    const double ceiling =
        (height(top) < -1 - shooter_.stability_error ? -1 : 1) + shooter_.stability_error;
    for (int tries = 0; tries < 40 && height(top) >= height(right); ++tries) {
      const double to_left = top->first - left->first;
      const double to_right = right->first - top->first;
      const double slope =
          larger((height(top) - height(left)) / to_left, (height(top) - height(right)) / to_right);
      // A peak that is concave cannot rise above the lines through its flanks.
      if (height(top) > ceiling || height(top) + slope * larger(to_left, to_right) < ceiling) break;
      const std::optional<Entry> found =
          co_await add_solution(top->first + 0.382 * (to_right > to_left ? to_right : -to_left));
      if (!found || *found == top) break;
      const bool is_right = (*found)->first > top->first;
      if (height(*found) > height(top)) {
        (is_right ? left : right) = std::exchange(top, *found);
      } else {
        (is_right ? right : left) = *found;
      }
    }
    co_return height(top) > ceiling;
  }

  /// A stability that is within its error of 1 or -1 is on neither side, so a touch is no crossing.
  Task<std::vector<Bifurcation>> find_bifurcations() {
    std::vector<Entry> sure;
    for (auto solution = solutions_.begin(); solution != solutions_.end(); ++solution) {
      if (abs(abs(solution->second.orbit.stability) - 1) > shooter_.stability_error)
        sure.push_back(solution);
    }
    const auto side_of = [](const Solution& solution) {
      return std::clamp(std::trunc(solution.orbit.stability), -1.0, 1.0);
    };
    std::vector<Bifurcation> found;
    for (std::size_t i = 1; i < sure.size() && found.size() <= most_bifurcations; ++i) {
      const Solution& from = sure[i - 1]->second;
      const Solution& to = sure[i]->second;
      for (double side = side_of(from); side != side_of(to);) {
        const double next = side + (side_of(to) > side ? 1 : -1);
        const double crossed = std::exchange(side, next) + next;
        const auto at = co_await locate(sure[i - 1], sure[i], &SegmentedOrbit::stability, crossed);
        found.push_back({member(at->first, at->second.orbit),
                         crossed < 0            ? BifurcationKind::period_doubling
                         : turns_back(from, to) ? BifurcationKind::fold
                                                : BifurcationKind::pitchfork,
                         at->second.orbit});
      }
    }
    co_return found;
  }

  /// Ends the family before a bifurcation that repeats an earlier one, or is one too many.
  Task<bool> truncate(FamilyOrbits& family) {
    std::vector<Bifurcation>& all = family.bifurcations;
    for (std::size_t i = 1; i < all.size(); ++i) {
      const Member& orbit = all[i].orbit;
      const bool repeats =
          std::ranges::any_of(std::span(all).first(i - 1), [&](const Bifurcation& earlier) {
            return earlier.kind == all[i].kind &&
                   abs(earlier.orbit.energy / orbit.energy - 1) +
                           abs(earlier.orbit.period / orbit.period - 1) <
                       1e-7;
          });
      if (!repeats && i < most_bifurcations) continue;
      const double cut = (all[i - 1].orbit.arclength + orbit.arclength) / 2;
      co_await add_solution(cut);
      solutions_.erase(solutions_.upper_bound(cut), solutions_.end());
      all.resize(i);
      family.end = repeats ? FamilyEnd::repeats_itself : FamilyEnd::limit_reached;
      co_return true;
    }
    co_return false;
  }

  const Shooter& shooter_;
  double goal_;
  Solutions solutions_;
  double side_ = 0;           ///< The last `side_of_one` that was sure.
  double segment_scale_ = 1;  ///< The segments' time, as a fraction of `Shooter::segment_time`.
};

/// The same orbit, started from a moment of rest in one of its segments.
SegmentedOrbit started_at(const Shooter& shooter, const SegmentedOrbit& orbit, std::size_t segment,
                          const OrbitPoint& moment) {
  SegmentedOrbit turned = orbit;
  std::rotate(turned.segments.begin(),
              turned.segments.begin() + static_cast<std::ptrdiff_t>(segment),
              turned.segments.end());
  turned.segments.push_back(turned.segments[0]);
  turned.segments.back().time = moment.time;
  turned.segments[0] =
      shooter.segment({wrapped(moment.state.theta1), wrapped(moment.state.theta2), 0, 0},
                      orbit.segments[segment].time - moment.time, 3);
  turned.starts_at_rest = true;
  return turned;
}

}  // namespace

Task<SegmentedOrbit> from_rest_if_possible(const Shooter& shooter, SegmentedOrbit orbit) {
  const double still = larger(1e-6, 1e3 * shooter.noise) * orbit.size();
  for (Segment& segment : orbit.segments)
    segment.target = {.radius = still, .ignores_angles = true};
  co_await shooter.context.integrate(orbit.segments);
  SegmentedOrbit best = orbit;
  std::pair least{true, infinity};
  for (std::size_t n = 0; n < orbit.segments.size(); ++n) {
    orbit.segments[n].approaches.push_back(orbit.segments[n].start);
    for (const OrbitPoint& moment : orbit.segments[n].approaches) {
      const auto& [theta1, theta2, omega1, omega2] = moment.state;
      const std::pair rank{wrapped(theta1) < 0, shooter.distance(orbit.state(), moment.state)};
      if (shooter.context.tau * (abs(omega1) + abs(omega2)) > 2 * still || rank >= least) continue;
      least = rank;
      best = started_at(shooter, orbit, n, moment);
    }
  }
  co_return best;
}

Task<FamilyOrbits> continue_family(const Shooter& shooter, SegmentedOrbit first, double goal,
                                   std::size_t points, double junction) {
  Continuation continuation(shooter, goal);
  co_return co_await continuation.run(std::move(first), points, junction);
}

}  // namespace dpchaos::detail
