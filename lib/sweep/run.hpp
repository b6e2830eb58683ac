// A set of starts, times a set of measures. After changing one, call check_run (config/rules.hpp).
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
#include "sweep/start_form.hpp"
#include "sweep/start_table.hpp"

namespace dpchaos::detail {

struct Case {
  std::string name;
  std::vector<Setting> settings{};
  Ties ties{};
  std::optional<Integrator> integrator{};

  [[nodiscard]] bool sets(Key key) const {
    return std::ranges::count(settings, key, &Setting::key) > 0 || find_tie(ties, key) != nullptr;
  }
};

struct Run {
  Setup base;
  Ties ties{};
  std::vector<Axis> axes;  ///< In the order of the config.
  std::vector<Case> cases;
  StartTable table{};
  Ensemble ensemble;
  Integrator integrator;
  std::vector<Request> requests;
  Verify verify{};
  std::string angles{};  ///< How the user wrote them, for figures: "deg", "pi" or empty.
  StartForm form{};

  /// They take the place of any axis or formula for a key of the start.
  void set_starts(const std::vector<State>& starts);

  /// The key that gives the energy of a shell or a section.
  [[nodiscard]] std::optional<Key> energy_key() const {
    return form.section ? form.section->energy : ensemble.shell;
  }

  /// A run without cases has one, which changes nothing.
  [[nodiscard]] std::size_t case_count() const { return cases.empty() ? 1 : cases.size(); }

  /// A case's own momentum or angular velocity takes the place of the run's.
  [[nodiscard]] StartForm form_of(std::size_t case_index) const;
  /// The formulas that hold in a case, and the ties of the form, in no order.
  [[nodiscard]] Ties ties_of(std::size_t case_index) const;
  /// The pendulum and the start of a case, before any sweep.
  [[nodiscard]] Setup center(std::size_t case_index) const;

  [[nodiscard]] Integrator integrator_of(std::size_t case_index) const {
    return cases.empty() ? integrator : cases[case_index].integrator.value_or(integrator);
  }

  /// How the cases are checked: the least strict way and the strictest.
  [[nodiscard]] std::pair<Verify::Mode, Verify::Mode> checks() const;
  [[nodiscard]] Verify::Mode strictest_check() const { return checks().second; }

  [[nodiscard]] const Axis* axis(Key key) const {
    for (const Axis& candidate : axes) {
      if (candidate.key == key) return &candidate;
    }
    return nullptr;
  }

  [[nodiscard]] bool has_own_name(std::string_view name) const {
    return std::ranges::count(axes, name, &Axis::own_name) > 0;
  }

  [[nodiscard]] const Request* request(std::string_view measure) const {
    for (const Request& candidate : requests) {
      if (candidate.measure->name == measure) return &candidate;
    }
    return nullptr;
  }

  /// Whether the key is one of those that `is_source` picks, or follows from one by a formula of
  /// any case.
  [[nodiscard]] bool follows(Key key, const std::function<bool(Key)>& is_source) const;
  /// Whether the key differs among the starts of a case.
  [[nodiscard]] bool varies(Key key) const;
  /// Whether every start has the same value of this key. If so, it is that of center(0).
  [[nodiscard]] bool is_fixed(Key key) const;

  /// The forces that cover every start of these cases, and their twins.
  [[nodiscard]] Forces forces(const std::vector<std::size_t>& case_indices) const;
  /// The same for all cases.
  [[nodiscard]] Forces forces() const;

  /// Whether every start is a single pendulum, whose arm 2 never moves.
  [[nodiscard]] bool is_single() const;

  [[nodiscard]] bool uses_start() const {
    return std::ranges::any_of(requests,
                               [](const Request& each) { return each.measure->uses_start(each); });
  }
  /// Whether any measure compares each start with the central one.
  [[nodiscard]] bool uses_center() const {
    return std::ranges::any_of(requests,
                               [](const Request& each) { return each.measure->uses_center(each); });
  }

  [[nodiscard]] bool is_plain_map() const {
    return cases.empty() && !ensemble && !table && axes.size() == 2;
  }

  /// A double, so that a refused size cannot overflow.
  [[nodiscard]] double start_count() const;
};

/// With its longest axes thinned evenly, until about this many starts are left. It can be computed,
/// but its resolved config no longer describes it.
Run thinned(Run run, double starts);

}  // namespace dpchaos::detail
