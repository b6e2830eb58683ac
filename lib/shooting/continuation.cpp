#include "shooting/continuation.hpp"

#include <algorithm>
#include <map>

#include "model/small_angles.hpp"
#include "numeric/bracket.hpp"

namespace dpchaos::detail {
namespace {

constexpr std::size_t most_steps = 4000;
constexpr std::size_t most_legs_in_family = 200;

/// A closed loop of the family, and the direction in which the family goes on from it.
struct Knot {
  Loop loop;
  Move heading;
};

/// The knots by their place. Where the legs have been cut anew, two have the same place.
using Knots = std::multimap<double, Knot>;
using Place = Knots::iterator;

bool turns_back(const Knot& from, const Knot& to) {
  return (from.heading.energy > 0) != (to.heading.energy > 0);
}

class Tracer {
 public:
  Tracer(const Shooter& shooter, double goal) : shooter_(shooter), goal_(goal) {}

  Task<TracedFamily> run(Loop first, std::size_t points) {
    TracedFamily family;
    Loop loop = co_await shooter_.recut(first, shooter_.leg_time(first.energy));
    const Shooter::Closing how{.longest_move = 0.3 * loop.size()};
    if (!co_await shooter_.close(loop, how)) {
      family.health = health_of(loop);
      co_return family;
    }
    Move rise{{}, std::vector<double>(loop.legs.size())};
    for (const Flight& leg : loop.legs) rise.starts.push_back(leg.start.tangents[2]);
    rise.scale(1 / sqrt(Shooter::inner(loop, rise, rise)));
    Move heading = shooter_.along_family(loop, rise);
    if ((heading.energy > 0) != (goal_ > loop.energy)) heading.scale(-1);
    knots_.emplace(0, Knot{loop, heading});

    family.end = loop.energy == goal_ ? FamilyEnd::reached_energy : co_await trace();
    co_await find_narrow_stretches();
    family.bifurcations = co_await find_bifurcations();
    co_await cut_off_surplus(family);
    const double length = last()->first;
    for (std::size_t i = 0; i + 1 < points && length > 0; ++i) {
      const double place = length * static_cast<double>(i) / static_cast<double>(points - 1);
      const std::optional<Knot> knot = co_await solve_at(place);
      if (knot) family.orbits.push_back(member(place, knot->loop));
    }
    family.orbits.push_back(member(length, last()->second.loop));
    for (const auto& [place, knot] : knots_)
      family.health.energy_error =
          larger(family.health.energy_error, health_of(knot.loop).energy_error);
    co_return family;
  }

 private:
  Place last() { return std::prev(knots_.end()); }

  static Member member(double place, const Loop& loop) {
    return {place, loop.energy, loop.period(), loop.stability, loop.state()};
  }

  static Health health_of(const Loop& loop) {
    Health worst;
    for (const Flight& leg : loop.legs)
      worst = {larger(worst.energy_error, leg.health.energy_error),
               std::max(worst.failure, leg.health.failure)};
    return worst;
  }

  /// The orbit that lies beside the loop's guess after it has made `move`.
  Task<std::optional<Knot>> solve_after(Loop loop, Move move, double slack) const {
    const double length = sqrt(Shooter::inner(loop, move, move));
    shooter_.apply(loop, move);
    move.scale(1 / length);
    const Shooter::Closing how{
        .across = &move, .notes_returns = true, .longest_move = slack + 1e4 * shooter_.noise};
    if (!co_await shooter_.close(loop, how)) co_return std::nullopt;
    Move heading = shooter_.along_family(loop, move);
    co_return Knot{std::move(loop), std::move(heading)};
  }

  /// Between the knots on either side.
  Task<std::optional<Knot>> solve_at(double place) {
    const auto after = knots_.upper_bound(place);
    const auto before = std::prev(after);
    if (before->first == place) co_return before->second;
    Move move = shooter_.between(before->second.loop, after->second.loop);
    move.scale((place - before->first) / (after->first - before->first));
    co_return co_await solve_after(before->second.loop, move, after->first - before->first + 1e-6);
  }

  Task<std::optional<Place>> add_knot(double place) {
    if (const auto known = knots_.find(place); known != knots_.end()) co_return known;
    std::optional<Knot> knot = co_await solve_at(place);
    if (!knot) co_return std::nullopt;
    co_return knots_.emplace(place, std::move(*knot));
  }

  /// Adds knots until one has this value of a loop's member, which lies between those of two knots.
  Task<Place> locate(Place from, Place to, double Loop::*quantity, double value) {
    const auto excess = [&](Place knot) { return knot->second.loop.*quantity - value; };
    Bracket bracket({from->first, excess(from)}, {to->first, excess(to)});
    Place best = abs(excess(from)) < abs(excess(to)) ? from : to;
    for (int tries = 0; tries < 60 && abs(excess(best)) > 1e-10 * abs(value); ++tries) {
      const std::optional<Place> found = co_await add_knot(bracket.next());
      if (!found) break;
      bracket.narrow({(*found)->first, excess(*found)});
      if (abs(excess(*found)) < abs(excess(best))) best = *found;
      if (bracket.move() < 1e-14 * to->first) break;
    }
    co_return best;
  }

  /// Makes the last step end at this energy. It gives false, and keeps the step, if `period` is a
  /// number and that orbit has another.
  Task<bool> end_at(double energy, double period) {
    const auto near = co_await locate(std::prev(last()), last(), &Loop::energy, energy);
    Loop loop = near->second.loop;
    if (abs(loop.period() / period - 1) > 1e-6) co_return false;
    Move move = near->second.heading;
    move.scale(0);
    loop.energy = energy;
    shooter_.apply(loop, move);
    const Shooter::Closing how{.longest_move = 0.1 * loop.size()};
    if (!co_await shooter_.close(loop, how)) co_return false;
    near->second.loop = loop;
    knots_.erase(std::next(near), knots_.end());
    co_return true;
  }

  /// Why a step is too long, and how the family ends if no step is short enough.
  [[nodiscard]] std::optional<FamilyEnd> objection(const Knot& from, const std::optional<Knot>& to,
                                                   double step) const {
    if (!to || !(Shooter::inner(from.loop, from.heading, to->heading) > 0.98))
      return FamilyEnd::lost;
    const double before = from.loop.stability;
    const double after = to->loop.stability;
    if (turns_back(from, *to)) {
      // At a fold the stability passes 1. If it only touches 1, the family has met the one that it
      // branches from, and what follows are the same orbits or their mirror images.
      if ((before > 1) == (after > 1)) return FamilyEnd::joins_another_family;
      const double beyond = (goal_ - from.loop.energy) / from.heading.energy;
      if (beyond > 0 && beyond < step && step > 1e-6) return FamilyEnd::lost;
    }
    const bool is_abrupt = abs(after - before) > 0.4 * (1 + smaller(abs(before), abs(after)));
    return is_abrupt && step > 1e-3 * from.loop.size() ? std::optional(FamilyEnd::lost)
                                                       : std::nullopt;
  }

  /// A family that runs into an equilibrium either shrinks onto it, or lingers there ever longer.
  [[nodiscard]] std::optional<FamilyEnd> end_at_equilibrium(const Knot& knot) const {
    const auto& [loop, heading] = knot;
    const double growth = heading.period() / loop.period() * abs(loop.energy / heading.energy);
    for (const double balanced : saddle_energies(shooter_.k)) {
      const double excess = loop.energy - balanced;
      const bool reaches_goal_first = (goal_ - balanced) * (loop.energy - goal_) > 0;
      if (abs(excess) > (1e-5 + 1e4 * shooter_.noise) * balanced || excess * heading.energy > 0 ||
          reaches_goal_first)
        continue;
      if (loop.size() < 0.1) return FamilyEnd::shrinks_to_equilibrium;
      if (growth > 1e3) return FamilyEnd::period_diverges;
    }
    return std::nullopt;
  }

  /// How far a loop is from going round a shorter orbit several times, if it is near to that.
  [[nodiscard]] double gap_from_repeating(const Loop& loop) const {
    double least = infinity;
    double began = 0;
    for (const Flight& leg : loop.legs) {
      for (const Arrival& pass : leg.passes) {
        const double rounds = loop.period() / (began + pass.time);
        const double gap = shooter_.distance(loop.state(), pass.state) / loop.size();
        if (rounds > 1.5 && rounds < 100)
          least = smaller(gap + abs(rounds - std::round(rounds)), least);
      }
      began += leg.time;
    }
    return least;
  }

  Task<FamilyEnd> trace() {
    const Member first = member(0, knots_.begin()->second.loop);
    double step = 0.01 * knots_.begin()->second.loop.size();
    for (std::size_t taken = 0, folds = 0; taken < most_steps && folds <= most_bifurcations;
         ++taken) {
      const auto& [place, from] = *last();
      Move move = from.heading;
      move.scale(step);
      std::optional<Knot> to = co_await solve_after(from.loop, move, 0.3 * step);
      if (const std::optional<FamilyEnd> end = objection(from, to, step)) {
        const double shortest = end == FamilyEnd::lost ? 1e-8 : 2e-4 + sqrt(100 * shooter_.noise);
        if ((step /= 2) < shortest * from.loop.size()) co_return *end;
        continue;
      }
      folds += turns_back(from, *to) ? 1 : 0;
      const double before = from.loop.energy;
      const double after = to->loop.energy;
      const double change =
          abs(to->loop.stability - from.loop.stability) / (1 + abs(from.loop.stability));
      const auto passes = [&](double energy) {
        return before != energy && (before < energy) != (after < energy);
      };
      const Loop& loop = knots_.emplace(place + step, std::move(*to))->second.loop;
      if (passes(goal_) || after == goal_)
        co_return co_await end_at(goal_, not_a_number) ? FamilyEnd::reached_energy
                                                       : FamilyEnd::lost;
      if (passes(first.energy) && (after > before) == (goal_ > first.energy) &&
          co_await end_at(first.energy, first.period))
        co_return FamilyEnd::repeats_itself;
      if (const std::optional<FamilyEnd> end = end_at_equilibrium(last()->second)) co_return *end;
      if (after > 2 * larger(first.energy, goal_)) co_return FamilyEnd::turns_away;
      // Where it becomes a multiple of a shorter orbit, a long step could jump onto that one's
      // family.
      const double gap = gap_from_repeating(loop);
      const double closed_by = gap_from_repeating(from.loop) - gap;
      const double approach =
          closed_by > 0 && closed_by < infinity ? 0.5 * step * gap / closed_by : infinity;
      if (gap < 2e-3 && approach < 1e-2 * loop.size()) co_return FamilyEnd::joins_another_family;
      const double spin =
          shooter_.pilot.tau * larger(abs(loop.state().omega1), abs(loop.state().omega2));
      const double longest = smaller(0.3 * loop.size(), 0.04 * larger(1.0, spin / 2));
      step = smaller(change < 0.1 ? 1.5 * step : step, smaller(longest, approach));
      if (loop.legs.size() > most_legs_in_family || abs(loop.stability) > 1e100) break;
      if (!co_await keep_legs_even()) co_return FamilyEnd::lost;
    }
    co_return FamilyEnd::limit_reached;
  }

  Task<bool> keep_legs_even() {
    const auto& [place, knot] = *last();
    double usual = smaller(leg_share_ * shooter_.leg_time(knot.loop.energy), knot.loop.period());
    const std::vector<Flight>& legs = knot.loop.legs;
    for (std::size_t n = 0; n < legs.size(); ++n) {
      // A light arm is far more unstable than the pendulum's pace suggests.
      if (AcrossMap::of(legs[n].end, legs[(n + 1) % legs.size()]).largest() < 300 ||
          leg_share_ < 0.05)
        continue;
      usual = legs[n].time / 2;
      leg_share_ = usual / shooter_.leg_time(knot.loop.energy);
    }
    const auto is_even = [usual](const Flight& leg) {
      return leg.time > 0.3 * usual && leg.time < 1.5 * usual;
    };
    if (std::ranges::all_of(knot.loop.legs, is_even)) co_return true;
    Loop loop = co_await shooter_.recut(knot.loop, usual);
    // Only the first start and the period are common to both cuts.
    Move like{std::vector<Shift>(loop.legs.size()), std::vector<double>(loop.legs.size())};
    like.starts[0] = knot.heading.starts[0];
    like.times[0] = knot.heading.period();
    const Shooter::Closing how{.across = &like, .longest_move = 0.01 * loop.size()};
    if (!co_await shooter_.close(loop, how)) co_return false;
    knots_.emplace(place, Knot{loop, shooter_.along_family(loop, like)});
    co_return true;
  }

  /// The stability can pass 1 or -1 and come back between two knots. So wherever it has a peak near
  /// one of them, a search by golden sections climbs that peak.
  Task<bool> find_narrow_stretches() {
    if (knots_.size() < 2) co_return false;
    co_await add_knot(0.01 * knots_.upper_bound(0)->first);
    co_await add_knot(0.99 * last()->first +
                      0.01 * std::prev(knots_.lower_bound(last()->first))->first);
    std::vector<Place> steps;
    for (auto knot = knots_.begin(); knot != knots_.end(); knot = knots_.upper_bound(knot->first))
      steps.push_back(knot);
    for (std::size_t i = 1; i + 1 < steps.size(); ++i)
      co_await climb(steps[i - 1], steps[i], steps[i + 1]);
    co_return true;
  }

  Task<bool> climb(Place left, Place top, Place right) {
    const double sign = top->second.loop.stability > left->second.loop.stability ? 1 : -1;
    const auto height = [sign](Place knot) { return sign * knot->second.loop.stability; };
    const double ceiling =
        (height(top) < -1 - shooter_.stability_error ? -1 : 1) + shooter_.stability_error;
    for (int tries = 0; tries < 40 && height(top) >= height(right); ++tries) {
      const double to_left = top->first - left->first;
      const double to_right = right->first - top->first;
      const double slope =
          larger((height(top) - height(left)) / to_left, (height(top) - height(right)) / to_right);
      // A peak that is concave cannot rise above the lines through its flanks.
      if (height(top) > ceiling || height(top) + slope * larger(to_left, to_right) < ceiling) break;
      const std::optional<Place> found =
          co_await add_knot(top->first + 0.382 * (to_right > to_left ? to_right : -to_left));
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
    std::vector<Place> sure;
    for (auto knot = knots_.begin(); knot != knots_.end(); ++knot) {
      if (abs(abs(knot->second.loop.stability) - 1) > shooter_.stability_error)
        sure.push_back(knot);
    }
    const auto side_of = [](const Knot& knot) {
      return std::clamp(std::trunc(knot.loop.stability), -1.0, 1.0);
    };
    std::vector<Bifurcation> found;
    for (std::size_t i = 1; i < sure.size() && found.size() <= most_bifurcations; ++i) {
      const Knot& from = sure[i - 1]->second;
      const Knot& to = sure[i]->second;
      for (double side = side_of(from); side != side_of(to);) {
        const double next = side + (side_of(to) > side ? 1 : -1);
        const double crossed = std::exchange(side, next) + next;
        const auto at = co_await locate(sure[i - 1], sure[i], &Loop::stability, crossed);
        found.push_back({member(at->first, at->second.loop),
                         crossed < 0            ? BifurcationKind::period_doubling
                         : turns_back(from, to) ? BifurcationKind::fold
                                                : BifurcationKind::pitchfork});
      }
    }
    co_return found;
  }

  /// Ends the family before a bifurcation that it has had already, or for which there is no room.
  Task<bool> cut_off_surplus(TracedFamily& family) {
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
      const double cut = (all[i - 1].orbit.place + orbit.place) / 2;
      co_await add_knot(cut);
      knots_.erase(knots_.upper_bound(cut), knots_.end());
      all.resize(i);
      family.end = repeats ? FamilyEnd::repeats_itself : FamilyEnd::limit_reached;
      co_return true;
    }
    co_return false;
  }

  const Shooter& shooter_;
  double goal_;
  Knots knots_;
  double leg_share_ = 1;  ///< Of the usual time of a leg.
};

/// The legs from this moment of one leg once round the loop.
Loop begun_at(const Shooter& shooter, const Loop& loop, std::size_t leg, const Arrival& moment) {
  Loop turned = loop;
  std::rotate(turned.legs.begin(), turned.legs.begin() + static_cast<std::ptrdiff_t>(leg),
              turned.legs.end());
  turned.legs.push_back(turned.legs[0]);
  turned.legs.back().time = moment.time;
  turned.legs[0] = shooter.leg({wrapped(moment.state.theta1), wrapped(moment.state.theta2), 0, 0},
                               loop.legs[leg].time - moment.time, 3);
  turned.starts_at_rest = true;
  return turned;
}

}  // namespace

std::optional<Loop> small_swing(const Shooter& shooter, std::size_t mode, double goal) {
  // An arm without weight sets no limit, because it takes no part in the mode.
  const double linear = small_angle_energy(shooter.k);
  const double small =
      smaller(1e-4 * goal, linear > 0 ? 1e-3 * linear : 1e-6 * upright_energy(shooter.k));
  const std::optional<ModeSwing> swing = mode_swing(shooter.k, mode, small);
  if (!swing) return std::nullopt;
  return Loop{energy(shooter.k, swing->state), {shooter.leg(swing->state, swing->period, 3)}, true};
}

Task<Loop> from_rest_if_possible(const Shooter& shooter, Loop loop) {
  const double still = larger(1e-6, 1e3 * shooter.noise) * loop.size();
  for (Flight& leg : loop.legs) leg.watch = {.reach = still, .ignores_angles = true};
  co_await shooter.pilot.fly(loop.legs);
  Loop best = loop;
  std::pair least{true, infinity};
  for (std::size_t n = 0; n < loop.legs.size(); ++n) {
    loop.legs[n].passes.push_back(loop.legs[n].start);
    for (const Arrival& moment : loop.legs[n].passes) {
      const auto& [theta1, theta2, omega1, omega2] = moment.state;
      const std::pair rank{wrapped(theta1) < 0, shooter.distance(loop.state(), moment.state)};
      if (shooter.pilot.tau * (abs(omega1) + abs(omega2)) > 2 * still || rank >= least) continue;
      least = rank;
      best = begun_at(shooter, loop, n, moment);
    }
  }
  co_return best;
}

Task<TracedFamily> trace_family(const Shooter& shooter, Loop first, double goal,
                                std::size_t points) {
  Tracer tracer(shooter, goal);
  co_return co_await tracer.run(std::move(first), points);
}

}  // namespace dpchaos::detail
