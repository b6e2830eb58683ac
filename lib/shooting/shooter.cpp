#include "shooting/shooter.hpp"

#include <algorithm>

#include "model/small_angles.hpp"
#include "numeric/fast_fma.hpp"
#include "numeric/least_squares.hpp"

namespace dpchaos::detail {
namespace {

double length_of(const PhaseVector& shift) { return sqrt(dot(shift, shift)); }

/// Splits a displacement at a point near the start of `next` into its two transverse components
/// there, and the change of the arrival time.
std::array<double, 3> decompose(const Segment& next, const OrbitPoint& point,
                                const PhaseVector& shift) {
  const OrbitPoint& start = next.start;
  const double sooner = dot(shift, start.rate) / dot(point.rate, start.rate);
  const auto across = [&](std::size_t i) {
    return dot(shift, start.tangents[i]) - sooner * dot(point.rate, start.tangents[i]);
  };
  return {across(0), across(1), -sooner};
}

/// The linearised conditions that each integrated segment ends where the next starts. They are
/// condensed to three unknowns: the first start's two transverse shifts, and the change of energy.
class MatchingConditions {
 public:
  /// Those three, and then the factor of the gaps, which is 1 to close them or 0 to ignore them.
  using Unknowns = std::array<double, 4>;

  MatchingConditions(const SegmentedOrbit& orbit, double tau)
      : orbit_(orbit), conditions_(orbit.segments.size()) {
    // The columns are the shifts of this segment's start and of the next, and then the Unknowns.
    LinearSystem<4, 7> rows{};
    for (std::size_t i = 0; i < 2; ++i) {
      rows[i][i] = -1;
      rows[i][4 + i] = 1;
    }
    for (std::size_t n = 0; n < conditions_.size(); ++n) {
      const Segment& segment = orbit.segments[n];
      const Segment& next = orbit.segments[(n + 1) % conditions_.size()];
      Condition& condition = conditions_[n];
      const PhaseVector gap = displacement(next.start.state, segment.end.state, tau);
      for (std::size_t j = 0; j < segment.tangent_count; ++j)
        condition.effects[j] = decompose(next, segment.end, segment.end.tangents[j]);
      const auto& [across1, across2, later] = condition.effects[3] =
          decompose(next, segment.end, gap);
      const double speed = length_of(next.start.rate);
      largest_gap = larger(length_of({across1, across2, later * speed}), largest_gap);
      is_sound = is_sound && segment.health.failure == Failure::none &&
                 dot(segment.end.rate, next.start.rate) > 0.2 * speed * length_of(segment.end.rate);
      TransverseJacobian jacobian;
      for (std::size_t i = 0; i < 2; ++i) {
        jacobian.rows[i] = {condition.effects[0][i], condition.effects[1][i]};
        rows[2 + i] = {jacobian.rows[i][0],     jacobian.rows[i][1],    0, 0, 0, 0,
                       condition.effects[2][i], condition.effects[3][i]};
        rows[2 + i][2 + i] = -1;
      }
      monodromy = jacobian.after(monodromy);
      triangularise(rows, 2);
      for (std::size_t i = 0; i < 2; ++i) {
        const auto& left = rows[2 + i];
        condition.rows[i] = rows[i];
        rows[i] = {left[2], left[3], 0, 0, left[4], left[5], left[6], left[7]};
      }
    }
    for (std::size_t i = 0; i < 2; ++i)
      periodicity_[i] = {rows[i][0] + rows[i][4], rows[i][1] + rows[i][5], rows[i][6], rows[i][7]};
  }

  /// With `gaps` 1: Newton's correction, orthogonal to `normal`, or at fixed energy if that is
  /// null. With `gaps` 0: the tangent to the family, whose inner product with `normal` is 1.
  [[nodiscard]] Variation solve(const Variation* normal, double gaps) const {
    LinearSystem<7, 3> rows{periodicity_[0], periodicity_[1], {0, 0, 1, gaps - 1}};
    for (std::size_t i = 0; i < 2; ++i) {
      rows[i][3] *= gaps;
      // Orbits need not be isolated, as without gravity. Regularisation picks the nearest.
      rows[3 + i][i] = 1e-9 + 0.05 * gaps * largest_gap / orbit_.size();
      for (std::size_t j = 0; j < 3 && orbit_.starts_at_rest; ++j)
        rows[5 + i][j] = orbit_.segments[0].start.tangents[j][2 + i];
    }
    for (std::size_t j = 0; j < 4 && normal != nullptr; ++j) {
      Unknowns unit{};
      unit[j] = j < 3 ? 1 : gaps;
      rows[2][j] = inner(orbit_, *normal, expand(unit)) + (j < 3 ? 0 : gaps - 1);
    }
    Unknowns found = least_squares(rows);
    found[3] = gaps;
    return expand(found);
  }

  TransverseJacobian monodromy;
  double largest_gap = 0;
  /// No integration failed, and the flow at each end points roughly as it does at the next start.
  bool is_sound = true;

 private:
  struct Condition {
    /// The three tangents and the gap at the end of a segment, each split by `decompose`.
    std::array<std::array<double, 3>, 4> effects{};
    LinearSystem<2, 7> rows{};
  };

  [[nodiscard]] Variation expand(const Unknowns& given) const {
    const auto [first, second, energy, gaps] = given;
    Variation change = Variation::zero(conditions_.size());
    change.energy = energy;
    std::array<double, 8> values{first, second, 0, 0, first, second, energy, gaps};
    for (std::size_t n = conditions_.size(); n-- > 0;) {
      values[2] = values[0];
      values[3] = values[1];
      substitute_back(conditions_[n].rows, 2, values);
      const Unknowns here{values[0], values[1], energy, gaps};
      for (std::size_t j = 0; j < 4; ++j) {
        change.times[n] += conditions_[n].effects[j][2] * here[j];
        for (std::size_t i = 0; i < 4 && j < 3; ++i)
          change.starts[n][i] += orbit_.segments[n].start.tangents[j][i] * here[j];
      }
    }
    return change;
  }

  const SegmentedOrbit& orbit_;
  std::vector<Condition> conditions_;
  LinearSystem<2, 3> periodicity_{};
};

/// Roughly the furthest that a variation moves any start or end. It is NaN if any part is.
double extent_of(const SegmentedOrbit& orbit, const Variation& change) {
  double most = 0;
  for (std::size_t n = 0; n < orbit.segments.size() && !std::isnan(most); ++n) {
    most = larger(most, length_of(change.starts[n]) +
                            0.25 * abs(change.times[n]) * length_of(orbit.segments[n].end.rate));
  }
  return most;
}

}  // namespace

double SegmentedOrbit::period() const {
  double sum = 0;
  for (const Segment& segment : segments) sum += segment.time;
  return sum;
}

double SegmentedOrbit::size() const {
  double length = 0;
  for (const Segment& segment : segments) length += segment.time * length_of(segment.start.rate);
  return smaller(1.0, length / (2 * pi));
}

Health SegmentedOrbit::health() const {
  Health worst;
  for (const Segment& segment : segments) worst = worse(worst, segment.health);
  return worst;
}

void Variation::scale(double factor) {
  for (PhaseVector& shift : starts) {
    for (double& part : shift) part *= factor;
  }
  for (double& time : times) time *= factor;
  energy *= factor;
}

TransverseJacobian TransverseJacobian::of(const OrbitPoint& point, const Segment& next) {
  const auto first = decompose(next, point, point.tangents[0]);
  const auto second = decompose(next, point, point.tangents[1]);
  return {{{{first[0], second[0]}, {first[1], second[1]}}}};
}

TransverseJacobian TransverseJacobian::after(const TransverseJacobian& earlier) const {
  TransverseJacobian both;
  for (std::size_t i = 0; i < 2; ++i) {
    for (std::size_t j = 0; j < 2; ++j)
      both.rows[i][j] = rows[i][0] * earlier.rows[0][j] + rows[i][1] * earlier.rows[1][j];
  }
  return both;
}

double TransverseJacobian::norm() const {
  return length_of({rows[0][0], rows[0][1], rows[1][0], rows[1][1]});
}

std::vector<PhaseVector> floquet_vectors(const SegmentedOrbit& orbit, double multiplier) {
  const std::vector<Segment>& segments = orbit.segments;
  std::vector<TransverseJacobian> so_far(1);
  for (std::size_t n = 0; n < segments.size(); ++n)
    so_far.push_back(TransverseJacobian::of(segments[n].end, segments[(n + 1) % segments.size()])
                         .after(so_far.back()));
  auto [top, bottom] = so_far.back().rows;
  top[0] -= multiplier;
  bottom[1] -= multiplier;
  const auto& row = dot(top, top) > dot(bottom, bottom) ? top : bottom;
  std::array eigenvector{-row[1], row[0]};
  normalise(eigenvector);
  std::vector<PhaseVector> vectors(segments.size());
  for (std::size_t n = 0; n < segments.size(); ++n) {
    for (std::size_t j = 0; j < 2; ++j) {
      for (std::size_t i = 0; i < 4; ++i)
        vectors[n][i] += dot(so_far[n].rows[j], eigenvector) * segments[n].start.tangents[j][i];
    }
  }
  return vectors;
}

SegmentedOrbit twice_round(const SegmentedOrbit& orbit) {
  SegmentedOrbit twice = orbit;
  twice.segments.insert(twice.segments.end(), orbit.segments.begin(), orbit.segments.end());
  twice.stability = 2 * orbit.stability * orbit.stability - 1;
  return twice;
}

Shooter::Shooter(SolverContext& given, const Integrator& integrator, const State& start)
    : context(given), k(coefficients(given.pendulum)), noise(10 * integrator.tolerance + 1e-14) {
  context.tau = time_scale({context.pendulum, start});
}

Segment Shooter::segment(const StateOf<double>& from, double time, std::size_t tangents) const {
  return with_fast_fma([&] {
    Segment segment{{.state = from, .rate = flow(k, from, context.tau)}, time, tangents};
    PhaseVector along = segment.start.rate;
    PhaseVector gradient = energy_gradient(k, from, context.tau);
    normalise(along);
    const double slope = normalise(gradient);
    // Complete the frame from the two coordinate axes that lie least in the span so far.
    std::array<PhaseVector, 4> frame{along, gradient};
    for (std::size_t j = 2; j < 4; ++j) {
      PhaseVector covered{};
      for (std::size_t i = 0; i < 4; ++i) {
        for (std::size_t done = 0; done < j; ++done) covered[i] += frame[done][i] * frame[done][i];
      }
      frame[j][static_cast<std::size_t>(std::ranges::min_element(covered) - covered.begin())] = 1;
      orthonormalise(frame, j);
      segment.start.tangents[j - 2] = frame[j];
    }
    for (std::size_t i = 0; i < 4; ++i) segment.start.tangents[2][i] = gradient[i] / slope;
    return segment;
  });
}

double Shooter::segment_time(double energy) const { return 2.5 / pace(k, energy); }

double Shooter::distance(const StateOf<double>& a, const StateOf<double>& b) const {
  return detail::distance(a, b, context.tau);
}

StateOf<double> Shooter::shifted(const StateOf<double>& state, const PhaseVector& by) const {
  return {state.theta1 + by[0], state.theta2 + by[1], state.omega1 + by[2] / context.tau,
          state.omega2 + by[3] / context.tau};
}

void Shooter::apply(SegmentedOrbit& orbit, const Variation& change) const {
  orbit.energy += change.energy;
  for (std::size_t n = 0; n < orbit.segments.size(); ++n) {
    Segment& old = orbit.segments[n];
    StateOf<double> state = shifted(old.start.state, change.starts[n]);
    if (n == 0 && orbit.starts_at_rest) state.omega1 = state.omega2 = 0;
    double energy_error = with_fast_fma([&] {
      double share = infinity;
      for (int tries = 0; tries < 12 && abs(share) > 1e-10; ++tries) {
        PhaseVector gradient = energy_gradient(k, state, context.tau);
        const double missing = orbit.energy - energy(k, state);
        const double slope = normalise(gradient);
        for (double& part : gradient) part *= missing / slope;
        state = shifted(state, gradient);
        share = missing / orbit.energy;
      }
      return share;
    });
    // A start that missed the shell gets a time of NaN, which makes `close` give up.
    const Segment moved =
        segment(state, abs(energy_error) <= 1e-10 ? old.time + change.times[n] : not_a_number,
                old.tangent_count);
    old = {moved.start, moved.time, old.tangent_count, old.target, old.gate};
  }
}

Variation Shooter::between(const SegmentedOrbit& from, const SegmentedOrbit& to) const {
  Variation change{.energy = to.energy - from.energy};
  for (std::size_t n = 0; n < from.segments.size(); ++n) {
    change.starts.push_back(
        displacement(from.segments[n].start.state, to.segments[n].start.state, context.tau));
    change.times.push_back(to.segments[n].time - from.segments[n].time);
  }
  return change;
}

double inner(const SegmentedOrbit& orbit, const Variation& a, const Variation& b) {
  double sum = 0;
  for (std::size_t n = 0; n < a.starts.size(); ++n) sum += dot(a.starts[n], b.starts[n]);
  const double per_second = orbit.size() / orbit.period();
  return sum / static_cast<double>(a.starts.size()) +
         a.period() * per_second * (b.period() * per_second);
}

Task<std::optional<Variation>> Shooter::close(SegmentedOrbit& orbit, Newton how) const {
  const double longest_segment = 12 * segment_time(orbit.energy);
  const auto has_usable_time = [longest_segment](const Segment& segment) {
    return segment.time > 0 && segment.time < longest_segment;
  };
  double least_gap = infinity;
  double last_extent = infinity;
  for (int tries = 0, setbacks = 0; tries < 30 && setbacks < 6; ++tries) {
    if (!std::ranges::all_of(orbit.segments, has_usable_time)) break;
    for (Segment& segment : orbit.segments) {
      if (how.records_returns) segment.target = {orbit.state(), 0.3 * orbit.size()};
    }
    if (tries > 0 || !how.is_integrated) co_await context.integrate(orbit.segments);
    const MatchingConditions conditions =
        with_fast_fma([&] { return MatchingConditions(orbit, context.tau); });
    Variation change = conditions.solve(how.orthogonal_to, 1);
    const double extent = extent_of(orbit, change);
    if (!conditions.is_sound || !std::isfinite(extent)) break;
    const double size = orbit.size();
    const double gap = conditions.largest_gap / size;
    const bool is_stuck = gap > 0.7 * least_gap;
    orbit.stability = conditions.monodromy.stability();
    if (extent < how.precision * size && gap < 1e3 * how.precision) co_return change;
    // Near an equilibrium, the rounding of the energy alone moves a start a long way.
    double floor = noise;
    for (const Segment& segment : orbit.segments)
      floor = larger(floor, 1e-16 * orbit.energy * length_of(segment.start.tangents[2]) / size);
    if (gap < noise || (is_stuck && gap < smaller(1e3 * floor, 1e-6 + 1e3 * noise))) {
      // Near a bifurcation the system is nearly singular, and a long correction is only noise.
      if (extent > 1e4 * floor * size) change.scale(0);
      co_return change;
    }
    // The gaps may widen at first, because a guess is often one orbit with a single gap.
    setbacks += extent > 0.9 * std::exchange(last_extent, extent) ? 1 : 0;
    least_gap = smaller(gap, least_gap);
    if (extent > 30 * how.longest_correction) break;
    change.scale(smaller(how.longest_correction / extent, 1.0));
    apply(orbit, change);
  }
  co_return std::nullopt;
}

Variation Shooter::family_direction(const SegmentedOrbit& orbit, const Variation& like) const {
  Variation change = MatchingConditions(orbit, context.tau).solve(&like, 0);
  change.scale(1 / sqrt(inner(orbit, change, change)));
  return change;
}

Task<SegmentedOrbit> Shooter::remesh(const SegmentedOrbit& orbit, double segment_time) const {
  const double count = std::ceil(orbit.period() / segment_time);
  const double each = orbit.period() / count;
  SegmentedOrbit even = orbit;
  even.segments.clear();
  std::size_t old = 0;
  double began = 0;
  for (int n = 0; n < count; ++n) {
    while (began + orbit.segments[old].time < n * each) began += orbit.segments[old++].time;
    even.segments.push_back({orbit.segments[old].start, n * each - began});
  }
  co_await context.integrate(even.segments);
  for (Segment& lead_in : even.segments)
    lead_in = segment(lead_in.time == 0 ? lead_in.start.state : lead_in.end.state, each, 3);
  co_return even;
}

}  // namespace dpchaos::detail
