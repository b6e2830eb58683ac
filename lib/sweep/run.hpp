// A validated config: a set of starts, times a set of measures.
#pragma once

#include <algorithm>
#include <optional>
#include <string>
#include <vector>

#include "kernel/measure.hpp"
#include "model/forces.hpp"
#include "steppers/integrator.hpp"
#include "sweep/axis.hpp"
#include "sweep/ensemble.hpp"

namespace dpchaos::detail {

struct Case {
  std::string name;
  std::vector<Setting> settings;
  std::optional<Integrator> integrator;
};

struct Run {
  Setup base;
  std::vector<Axis> axes;  ///< In the order of the config.
  std::vector<Case> cases;
  /// Starts that are given one by one. Of a long list, a stored config has only the length.
  std::vector<State> starts;
  std::size_t listed = 0;
  Ensemble ensemble;
  Integrator integrator;
  std::vector<Request> requests;
  std::optional<Verify> verify{};

  [[nodiscard]] bool lists(Key key) const {
    return listed > 0 && quantity(key).group == Group::start;
  }

  /// A run without cases has one, which changes nothing.
  [[nodiscard]] std::size_t case_count() const { return cases.empty() ? 1 : cases.size(); }

  /// The pendulum and the start of a case, before any sweep.
  [[nodiscard]] Setup center(std::size_t case_index) const {
    Setup setup = base;
    if (cases.empty()) return setup;
    for (const auto& [key, value] : cases[case_index].settings) setup[key] = value;
    return setup;
  }

  [[nodiscard]] Integrator integrator_of(std::size_t case_index) const {
    return cases.empty() ? integrator : cases[case_index].integrator.value_or(integrator);
  }

  [[nodiscard]] const Axis* axis(Key key) const {
    for (const Axis& candidate : axes) {
      if (candidate.key == key) return &candidate;
    }
    return nullptr;
  }

  [[nodiscard]] const Request* request(std::string_view measure) const {
    for (const Request& candidate : requests) {
      if (candidate.measure->name == measure) return &candidate;
    }
    return nullptr;
  }

  /// Whether every start has the same value of this key. If so, it is that of center(0).
  [[nodiscard]] bool is_fixed(Key key) const {
    for (std::size_t i = 1; i < cases.size(); ++i) {
      if (center(i)[key] != center(0)[key]) return false;
    }
    return axis(key) == nullptr && !ensemble.draws(key) && !lists(key);
  }

  [[nodiscard]] bool is_always_zero(Key key) const { return is_fixed(key) && center(0)[key] == 0; }

  /// The forces that cover every start of these cases.
  [[nodiscard]] Forces forces(const std::vector<std::size_t>& case_indices) const {
    return forces_where([&](Key key) {
      const auto sets_it = [&](std::size_t i) { return center(i)[key] != 0; };
      return axis(key) != nullptr || ensemble.draws(key) || lists(key) || std::ranges::any_of(case_indices, sets_it);
    });
  }
  [[nodiscard]] Forces forces() const {
    return forces_where([this](Key key) { return !is_always_zero(key); });
  }

  /// The least and the most that a key is over the cases and the sweep, before any spread.
  [[nodiscard]] std::pair<double, double> range(Key key) const {
    std::vector<double> centers;
    if (lists(key)) {
      for (const State& start : starts) centers.push_back(Setup{.start = start}[key]);
    }
    if (centers.empty()) {
      for (std::size_t i = 0; i < case_count(); ++i) centers.push_back(center(i)[key]);
    }
    const auto [least, most] =
        std::ranges::minmax(axis(key) != nullptr ? axis(key)->values : centers);
    return {least, most};
  }

  [[nodiscard]] bool is_plain_map() const {
    return cases.empty() && !ensemble && listed == 0 && axes.size() == 2;
  }

  /// A double, so that a refused size cannot overflow.
  [[nodiscard]] double start_count() const {
    auto count = static_cast<double>(case_count() * (ensemble ? ensemble.count : 1));
    if (listed > 0) count *= static_cast<double>(listed);
    for (const Axis& each : axes) count *= static_cast<double>(each.values.size());
    return count;
  }
};

}  // namespace dpchaos::detail
