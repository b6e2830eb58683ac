#include "kernel/verdict.hpp"

namespace dpchaos::detail {
namespace {

bool is_history(const Variable& variable) { return variable.axis == history_axis; }

/// How many samples of the history lie at or before a time.
std::size_t samples_until(const Request& request, double time) {
  std::size_t low = 0;
  for (std::size_t high = request.sample_count(); low < high;) {
    const std::size_t middle = (low + high) / 2;
    if (request.sample_time(middle) <= time) {
      low = middle + 1;
    } else {
      high = middle;
    }
  }
  return low;
}

/// Rounded up to three bits, because the rest would be noise that no file can compress.
double rough(double bound) {
  constexpr std::uint64_t rest = (std::uint64_t{1} << 50U) - 1;
  return std::isfinite(bound)
             ? std::bit_cast<double>((std::bit_cast<std::uint64_t>(bound) + rest) & ~rest)
             : not_a_number;
}

void withhold(const KernelSpec& spec, const Findings& found, const Row& row) {
  for (std::size_t i = 0; i < spec.outputs->variables.size(); ++i) {
    const Variable& variable = spec.outputs->variables[i];
    std::span<double> wrong = row[Output{i}];
    if (variable.basis == Basis::event
            ? found.is_sure()
            : variable.basis != Basis::orbit || found.right_until == infinity)
      continue;
    if (is_history(variable)) wrong = wrong.subspan(samples_until(spec.request, found.right_until));
    const auto code = std::ranges::find(variable.codes, unresolved);
    std::ranges::fill(wrong, !variable.has_only_codes() ? not_a_number
                             : code == variable.codes.end()
                                 ? 0
                                 : static_cast<double>(code - variable.codes.begin()));
  }
}

/// Two values of a variable, held against each other.
struct Comparison {
  const Variable& variable;
  double within, time_within, tau;
  double swing;  ///< The size of the motion, in rad, or 1 if it is larger.
  double size;   ///< The largest that any variable in these units has.

  /// As a share of the difference that is allowed.
  [[nodiscard]] double share(double own, double truth) const {
    if (own == truth || (std::isnan(own) && std::isnan(truth))) return 0;
    const double apart = abs(variable.is_circular ? wrapped(own - truth) : own - truth);
    if (variable.units == "s") return apart / time_within;
    if (!variable.codes.empty() || variable.whole_numbers ||
        (variable.is_basin && variable.units == "1"))
      return infinity;
    if (variable.logarithmic && !variable.is_error)
      return apart / (within * smaller(abs(truth), 1.0));
    const double radian = variable.units == "rad"     ? 1
                          : variable.units == "rad/s" ? 1 / tau
                                                      : infinity;
    if (!is_history(variable))
      return apart / (within * (radian < infinity ? radian : larger(size, 1.0)));
    return apart /
           (within / 2 *
            (radian < infinity ? swing * radian : size));  // Four such errors make up a distance.
  }
};

}  // namespace

void Outputs::declare_checks(const Request& request, Verify::Mode mode) {
  const auto any = [this](const auto& is_such) { return std::ranges::any_of(variables, is_such); };
  const auto has = [&](Basis basis) {
    return any([basis](const Variable& each) { return each.basis == basis; });
  };
  const bool shows_history = any([](const Variable& each) {
    return each.basis == Basis::orbit && is_history(each) &&
           (each.is_main || !each.stands_for.empty());
  });
  if (checks.aim != Aim::everything)
    checks.aim = shows_history ? Aim::history : has(Basis::event) ? Aim::event : Aim::end_of_orbit;
  checks.runs_on = checks.runs_on || has(Basis::typical);
  if (mode == Verify::Mode::no) return;

  const std::string& name = request.measure->name;
  const bool is_strict = mode == Verify::Mode::strict;
  const std::size_t own_count = variables.size();
  const auto add = [&](Variable variable) {
    variable.basis = Basis::start;
    variable.when_failed = variable.is_error ? not_a_number : 0;
    if (is_strict) variable.role = Role::none;  // The values speak for themselves.
    return declare(std::move(variable));
  };
  const auto add_bound = [&](const std::string& own_name, const char* units,
                             const std::string& of) {
    return add({.name = own_name,
                .units = units,
                .long_name = "bound on the error of the " + of,
                .role = Role::detail,
                .logarithmic = true,
                .is_error = true});
  };
  const bool follows_orbit = has(Basis::orbit) || has(Basis::typical);
  if (has(Basis::event)) {
    const Variable timed = *std::ranges::find_if(variables, [](const Variable& each) {
      return each.basis == Basis::event && each.units == "s";
    });
    checks.trusted = add({.name = name + "_trusted",
                          .units = "1",
                          .long_name = "whether the " + name + " can be believed",
                          .codes = {"untrusted", "trusted"},
                          .role = Role::headline});
    checks.time_error = add_bound(timed.name + "_error", "s", timed.long_name);
  }
  if (follows_orbit) {
    const bool is_motion = request.measure->history == History::always;
    checks.trusted_until =
        add({.name = (is_motion ? "" : name + "_") + "trusted_until",
             .units = "s",
             .long_name = "time until which the " + (is_motion ? "motion" : "orbit of " + name) +
                          " can be believed",
             .role = Role::headline});
    checks.state_error = add_bound(name + "_error_bound", "rad", "state");
  }
  if (mode >= Verify::Mode::refine) {
    checks.refined = add({.name = name + "_refined",
                          .units = "1",
                          .long_name = "whether it was computed again with more digits",
                          .codes = {"no", "yes"},
                          .role = Role::detail});
  }
  for (Variable& variable : std::span(variables).first(own_count)) {
    if (variable.basis == Basis::start) continue;
    const bool of_event = variable.basis == Basis::event;
    variable.trusted_by = variables[(of_event ? checks.trusted : checks.trusted_until).column].name;
    if (variable.basis == Basis::typical) continue;
    if (!of_event || variable.units == "s")
      variable.error_bound =
          variables[(of_event ? checks.time_error : checks.state_error).column].name;
    if (is_strict && variable.missing.empty() && variable.codes.empty())
      variable.missing = unresolved;
  }
}

void write_verdict(const KernelSpec& spec, const Findings& found, bool is_refined, const Row& row) {
  const Outputs::Checks& checks = spec.outputs->checks;
  const Request& request = spec.request;
  const auto set = [&row](Output output, double value) {
    if (output) row.set(output, value);
  };
  const bool is_sound = found.health.failure == Failure::none;
  set(checks.refined, is_refined ? 1 : 0);
  set(checks.trusted, is_sound && found.is_sure() ? 1 : 0);
  set(checks.trusted_until, is_sound ? smaller(found.right_until, request.duration) : 0);
  if (!is_sound) return;
  set(checks.time_error, rough(found.time_error));
  set(checks.state_error, rough(found.state_error));
  if (found.right_until == infinity && found.is_sure()) return;
  if (checks.aim == Outputs::Aim::history) {
    const std::size_t right = samples_until(request, found.right_until);
    set(checks.trusted_until, right == 0 ? 0 : request.sample_time(right - 1));
  }
  if (spec.verify.mode_for(spec.integrator) != Verify::Mode::strict) return;
  withhold(spec, found, row);
  if (!found.is_sure()) set(checks.time_error, not_a_number);
}

Findings compared(const KernelSpec& spec, const Setup& setup, const Row& own, const Row& reference,
                  Findings of_reference) {
  const double within = spec.verify.within;
  const bool is_sound = of_reference.health.failure == Failure::none;
  Findings found{.right_until = is_sound ? of_reference.right_until : 0};
  bool is_sure = is_sound && of_reference.is_sure();
  double worst_share = 0;
  std::map<std::string_view, double> sizes;
  for (std::size_t i = 0; i < spec.outputs->variables.size(); ++i) {
    double& size = sizes[spec.outputs->variables[i].units];
    for (const double truth : reference[Output{i}]) size = larger(abs(truth), size);
  }
  for (std::size_t i = 0; i < spec.outputs->variables.size(); ++i) {
    const Variable& variable = spec.outputs->variables[i];
    if (variable.basis == Basis::start) continue;
    const std::span<const double> values = own[Output{i}];
    const std::span<const double> truths = reference[Output{i}];
    const Comparison comparison{variable,
                                within,
                                time_within(within, setup),
                                time_scale(setup),
                                smaller(of_reference.swing, 1.0),
                                sizes[variable.units]};
    const bool is_timed = variable.basis == Basis::event && variable.units == "s";
    if (is_timed) found.time_error = abs(values[0] - truths[0]) + of_reference.time_error;
    // The reference has errors of its own.
    const double room =
        1 - (is_timed ? larger(of_reference.time_error, 0.0) / comparison.time_within : 0);
    std::size_t right = 0;
    for (; right < values.size(); ++right) {
      const double share = comparison.share(values[right], truths[right]);
      if (!(share <= room)) break;
      if (variable.basis == Basis::orbit) worst_share = larger(worst_share, share);
    }
    if (right == values.size()) continue;
    if (variable.basis == Basis::event) {
      is_sure = false;
    } else if (is_history(variable) || spec.outputs->checks.aim != Outputs::Aim::history) {
      const bool has_some = is_history(variable) && right > 0;
      found.right_until =
          smaller(found.right_until, has_some ? spec.request.sample_time(right - 1) : 0);
    }
  }
  found.state_error = smaller(fma(worst_share, within, of_reference.state_error), within);
  found.is_settled = is_sure && (spec.outputs->checks.trusted || spec.outputs->checks.runs_on);
  if (!is_sure) found.doubted_at = 0;
  return found;
}

}  // namespace dpchaos::detail
