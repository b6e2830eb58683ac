// Multiple shooting: Newton's method closes a chain of segments into a periodic orbit.
//
// Each segment starts on the energy shell. Its first two tangents span the directions in the shell
// that are transverse to the flow, so a segment has two unknowns for its start and one for its
// time. The third tangent, if there is one, is the change of the start per unit of energy.
#pragma once

#include "shooting/segment.hpp"

namespace dpchaos::detail {

/// A periodic orbit or a guess at one. Each segment ends near the start of the next, modulo 2 pi.
struct SegmentedOrbit {
  double energy = 0;
  std::vector<Segment> segments{};
  bool starts_at_rest = false;      ///< Whether the first start's velocities are held at 0.
  double stability = not_a_number;  ///< Set when the orbit is closed.

  [[nodiscard]] const StateOf<double>& state() const { return segments[0].start.state; }
  [[nodiscard]] double period() const;
  /// Roughly its length in phase space over 2 pi, but at most 1 rad. Tolerances scale with this.
  [[nodiscard]] double size() const;
  /// The worst of its segments.
  [[nodiscard]] Health health() const;
};

/// A small change of an orbit's unknowns: a Newton correction, or a step along a family.
struct Variation {
  std::vector<PhaseVector> starts{};
  std::vector<double> times{};
  double energy = 0;

  static Variation zero(std::size_t segments) {
    return {std::vector<PhaseVector>(segments), std::vector<double>(segments)};
  }
  [[nodiscard]] double period() const { return std::accumulate(times.begin(), times.end(), 0.0); }
  void scale(double factor);
};

/// The inner product of two variations of an orbit, which defines the arclength of a family.
double inner(const SegmentedOrbit& orbit, const Variation& a, const Variation& b);

/// The 2 x 2 Jacobian transverse to the flow, of one segment or of several in a row.
struct TransverseJacobian {
  std::array<std::array<double, 2>, 2> rows{{{1, 0}, {0, 1}}};

  /// From the start of a segment to its `point`, which must be near the start of `next`.
  static TransverseJacobian of(const OrbitPoint& point, const Segment& next);
  /// The matrix product of this and `earlier`.
  [[nodiscard]] TransverseJacobian after(const TransverseJacobian& earlier) const;
  /// Half the trace. For a whole orbit, that is the mean of the Floquet multipliers m and 1/m.
  [[nodiscard]] double stability() const { return (rows[0][0] + rows[1][1]) / 2; }
  /// The Frobenius norm.
  [[nodiscard]] double norm() const;
};

/// Of the two multipliers of an unstable orbit, the one that is larger in size.
inline double multiplier_of(double stability) {
  return stability + std::copysign(sqrt((stability - 1) * (stability + 1)), stability);
}

/// For a closed orbit with this real multiplier: its eigenvector, as the flow carries it to the
/// start of each segment. The first has length 1.
std::vector<PhaseVector> floquet_vectors(const SegmentedOrbit& orbit, double multiplier);

/// The same orbit, as one of twice the period.
SegmentedOrbit twice_round(const SegmentedOrbit& orbit);

/// Multiple shooting for one pendulum.
class Shooter {
 public:
  /// Sets the context's `tau` to the time scale of `start`.
  Shooter(SolverContext& context, const Integrator& integrator, const State& start);

  /// A segment that starts at `from`, with the tangents that are described above.
  [[nodiscard]] Segment segment(const StateOf<double>& from, double time,
                                std::size_t tangents) const;
  /// A duration, in s, in which chaos magnifies an error only about tenfold.
  [[nodiscard]] double segment_time(double energy) const;
  [[nodiscard]] double distance(const StateOf<double>& a, const StateOf<double>& b) const;
  [[nodiscard]] StateOf<double> shifted(const StateOf<double>& state, const PhaseVector& by) const;

  /// Adds the variation, and projects each start back onto the orbit's energy shell.
  void apply(SegmentedOrbit& orbit, const Variation& change) const;
  /// The difference of two orbits with the same number of segments.
  [[nodiscard]] Variation between(const SegmentedOrbit& from, const SegmentedOrbit& to) const;

  struct Newton {
    /// If set, the energy is an unknown too, and all corrections are orthogonal to this.
    const Variation* orthogonal_to = nullptr;
    bool is_integrated = false;     ///< Whether the segments' ends are known already.
    bool records_returns = false;   ///< Whether to record closest approaches to the first start.
    double longest_correction = 1;  ///< Longer ones are scaled down to this.
    double precision = 1e-11;       ///< It stops at a correction below this times the orbit's size.
  };
  /// Returns the last correction, which has not been applied, or nothing if it does not converge.
  Task<std::optional<Variation>> close(SegmentedOrbit& orbit, Newton how) const;
  /// The unit tangent to a closed orbit's family, whose inner product with `like` is positive.
  [[nodiscard]] Variation family_direction(const SegmentedOrbit& orbit,
                                           const Variation& like) const;
  /// The same orbit from the same start, in equal segments of at most that time. It is not closed.
  Task<SegmentedOrbit> remesh(const SegmentedOrbit& orbit, double segment_time) const;

  SolverContext& context;
  const Coefficients<double> k;
  /// The relative error of a segment's integration.
  const double noise;
  /// A bound on the error of a stability near 1 or -1.
  const double stability_error = 1e-8 + 1e3 * noise;
};

}  // namespace dpchaos::detail
