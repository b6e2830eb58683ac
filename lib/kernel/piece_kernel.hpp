// The kernel that follows pieces of a measured record. Its jobs have a piece, and no row.
#pragma once

#include "kernel/schedule.hpp"

namespace dpchaos::detail {

/// With plain numbers it gives the states, and with dual ones the derivatives of the angles.
template <class Number>
class PieceKernel final : public Kernel {
 public:
  explicit PieceKernel(const KernelSpec& spec)
      : orbits_(spec.integrator, spec.forces, infinity, 1),
        samples_(SIZE_MAX, [this](std::size_t i, std::size_t lane) {
          const std::span<const double> times = pieces_[lane].times;
          return i < times.size() ? times[i] : infinity;
        }) {}

  [[nodiscard]] bool has_room() const override { return std::popcount(running_) < int{lanes}; }
  [[nodiscard]] bool busy() const override { return running_ != 0; }
  [[nodiscard]] double left_to_do() const override { return std::popcount(running_); }

  void start(const Job& job) override {
    const auto lane = static_cast<std::size_t>(std::countr_one(running_));
    const Piece& piece = pieces_[lane] = *job.piece;
    BlockOrbit<Number>& orbit = orbits_[0];
    orbits_.restart_clock(lane);
    orbit.load(lane, job.setup);
    samples_.restart(lane);
    running_ |= std::uint64_t{1} << lane;
    if constexpr (tangent_count<Number> != 0) {
      const std::array<Number*, Piece::directions> all{
          &orbit.state.theta1,     &orbit.state.theta2,         &orbit.state.omega1,
          &orbit.state.omega2,     &orbit.pendulum.b,           &orbit.pendulum.c,
          &orbit.pendulum.p,       &orbit.pendulum.q,           &orbit.pendulum.d1,
          &orbit.pendulum.d2,      &orbit.rough.friction.first, &orbit.rough.friction.second,
          &orbit.rough.drag.first, &orbit.rough.drag.second,    &orbit.rough.reach};
      set_lane(all[piece.direction.value_or(0)]->tangent, lane, 1.0);
    }
  }

  void advance() override {
    std::uint64_t ended = 0;
    orbits_.use_lanes(running_);
    while (ended == 0) {
      orbits_.step();
      samples_.visit(
          orbits_, running_, [this](const Real& elapsed) { return sample(elapsed); },
          [this](const std::array<Real, width>& values, std::size_t lane, std::size_t index) {
            for (std::size_t i = 0; i < width; ++i)
              pieces_[lane].values[width * index + i] = lane_of(values[i], lane);
          });
      ended = (samples_.finished() | orbits_.ended()) & running_;
    }
    running_ &= ~ended;
  }

 private:
  using Real = Plain<Number>;
  static constexpr std::size_t lanes = Traits<Number>::lanes;
  static constexpr std::size_t width = tangent_count<Number> == 0 ? 4 : 2;

  std::array<Real, width> sample(const Real& elapsed) {
    const StateOf<Number> state = orbits_[0].state_at(elapsed);
    if constexpr (tangent_count<Number> == 0) {
      const auto [theta1, theta2, omega1, omega2] = orbits_[0].unwrapped(state);
      return {theta1, theta2, omega1, omega2};
    } else {
      return {state.theta1.tangent, state.theta2.tangent};
    }
  }

  Orbits<Number> orbits_;
  std::array<Piece, lanes> pieces_{};
  Schedule<Real> samples_;
  std::uint64_t running_ = 0;
};

}  // namespace dpchaos::detail
