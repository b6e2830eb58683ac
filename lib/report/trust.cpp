#include "report/trust.hpp"

#include <fmt/format.h>

#include "report/describe.hpp"
#include "report/distribution.hpp"
#include "sweep/layout.hpp"

namespace dpchaos::detail {
namespace {

using Mode = Verify::Mode;

struct Tally {
  double all = 0;
  double trusted = 0;

  void add(double verdict) {
    all += 1;
    trusted += verdict;
  }

  /// Rounded down, so that 100% means all.
  [[nodiscard]] std::string text(std::string_view noun) const {
    return fmt::format("{} of {} ({:g}%)", grouped(trusted), counted(all, noun),
                       std::floor(1e4 * trusted / all) / 100);
  }
};

/// The values of a variable for the starts whose integrator was checked.
void scan_checked(const StoredResult& result, const StoredVariable& variable,
                  const std::function<void(const Box&)>& visit) {
  const Box all = Box::whole(variable.shape());
  const Names& cases = variable.axes.empty() ? Names() : variable.axes[0]->labels;
  for (std::size_t i = 0; i < std::max<std::size_t>(cases.size(), 1); ++i) {
    Box box = all;
    if (!cases.empty()) {
      if (!is_checked(result.run(), cases[i])) continue;
      box.offset[0] = i;
      box.count[0] = 1;
    }
    const Tiling pieces(box, 1U << 16U);
    for (std::size_t piece = 0; piece < pieces.size(); ++piece) visit(pieces[piece]);
  }
}

Distribution distribution_of(const StoredResult& result, const StoredVariable& variable) {
  Distribution all;
  scan_checked(result, variable, [&](const Box& box) {
    for (const double value : result.read(variable, box)) all.add(value);
  });
  return all;
}

/// A verdict's values, with NaN for the starts that failed, because those are reported apart.
std::vector<double> verdicts_in(const StoredResult& result, const StoredVariable& verdict,
                                const Box& box) {
  std::vector<double> values = result.read(verdict, box);
  const StoredVariable* failed = result.find_for_each_start("failed");
  if (failed == nullptr || failed->axes != verdict.axes) return values;
  std::ranges::transform(values, result.read(*failed, box), values.begin(),
                         [](double value, double has_failed) {
                           return has_failed == 1 && value == 0 ? not_a_number : value;
                         });
  return values;
}

const char* unless_failed(const StoredResult& result) {
  const StoredVariable* failed = result.find_for_each_start("failed");
  return failed != nullptr && distribution_of(result, *failed).most > 0 ? " that did not fail" : "";
}

/// The variables of one measure that one verdict judges.
struct Judged {
  const StoredResult& result;
  const Request& request;
  const Outputs& outputs;
  const Variable& verdict;

  [[nodiscard]] Names names(Basis basis) const {
    Names all;
    for (const Variable& each : outputs.variables) {
      if (each.basis == basis && each.trusted_by == verdict.name) all.push_back(each.name);
    }
    return all;
  }
};

/// A picture spreads its colours over the range of the values, and so can show nothing but errors
/// that are far smaller than `within`.
std::string noise_warning(const StoredResult& result, const StoredVariable& value,
                          const std::string& error_name, const std::string& noun) {
  const StoredVariable* error = result.find(error_name);
  if (error == nullptr) return "";
  Distribution values = distribution_of(result, value);
  const double range = values.percentile(0.95) - values.percentile(0.05);
  if (values.count < 100 || !(range > 0 && range < 100 * result.run().verify.within)) return "";
  const double noise = distribution_of(result, *error).percentile(0.5);
  if (!(noise > 0.1 * range)) return "";
  return fmt::format(
      "The {0}s span only {1:.2g} {2} and may be off by {3:.2g} {2}, which can show as speckle; "
      "use verify: {{refine: true, within: {4:.0e}}}.\n",
      noun, range, value.units, noise, larger(range / 100, 1e-13));
}

// Each of these two returns whether all can be believed.

/// For a verdict on each start's event.
bool report_events(const Judged& judged, std::string& text) {
  const StoredResult& result = judged.result;
  const Variable& timed =
      *std::ranges::find_if(judged.outputs.variables, [&](const Variable& each) {
        return each.trusted_by == judged.verdict.name && !each.error_bound.empty();
      });
  // A name of the user's own need not be a noun.
  std::string noun = judged.request.options.contains(questions_option) ? "first time" : timed.name;
  std::ranges::replace(noun, '_', ' ');
  const StoredVariable* value = result.find_for_each_start(timed.name);
  const StoredVariable* verdict = result.find_for_each_start(judged.verdict.name);
  if (value == nullptr || verdict == nullptr || value->axes != verdict->axes) {
    text += fmt::format("Without {}, this file does not say which {}s can be believed.\n",
                        value == nullptr ? timed.name : judged.verdict.name, noun);
    return true;
  }
  Tally with_value;
  Tally without;
  double earliest_doubt = infinity;
  scan_checked(result, *value, [&](const Box& box) {
    const std::vector<double> trusted = verdicts_in(result, *verdict, box);
    const std::vector<double> times = result.read(*value, box);
    for (std::size_t i = 0; i < times.size(); ++i) {
      if (std::isnan(trusted[i])) continue;
      (std::isnan(times[i]) ? without : with_value).add(trusted[i]);
      if (trusted[i] == 0) earliest_doubt = smaller(times[i], earliest_doubt);
    }
  });
  const Tally all{with_value.all + without.all, with_value.trusted + without.trusted};
  if (all.all == 0) return true;
  const bool is_strict = result.run().strictest_check() == Mode::strict;
  if (is_strict && all.trusted == all.all) {
    Names parts;
    if (with_value.all > 0)
      parts.push_back(
          fmt::format("{} within {} s", counted(with_value.all, noun), result.run().verify.within));
    if (without.all > 0) parts.push_back(counted(without.all, "start") + " without a " + noun);
    text += all.all > 1 ? fmt::format("Every {}{} is right: {}.\n",
                                      result.run().is_plain_map() ? "cell" : "start",
                                      unless_failed(result), alternatives(parts, "and"))
            : with_value.all > 0
                ? fmt::format("The {} is right within {} s.\n", noun, result.run().verify.within)
                : fmt::format("It is right that there is no {}.\n", noun);
  } else if (is_strict) {
    text += all.all == 1
                ? fmt::format("The {} is withheld, because it could not be made right.\n", noun)
                : fmt::format("The {} is right for {}, and is withheld for the rest.\n", noun,
                              all.text("start"));
  } else {
    if (without.all > 0)
      text +=
          fmt::format("Of those without a {}, {} can be believed.\n", noun, without.text("start"));
    if (with_value.all > 0) {
      text += with_value.text(noun) + " can be believed";
      text += earliest_doubt < infinity
                  ? fmt::format("; the earliest in doubt is at {:.3g} s.\n", earliest_doubt)
                  : ".\n";
    }
  }
  text += noise_warning(result, *value, timed.error_bound, noun);
  return all.trusted == all.all;
}

/// For a verdict that says until when each start's orbit can be believed.
bool report_orbits(const Judged& judged, std::string& text) {
  const Measure& measure = *judged.request.measure;
  const bool is_motion = measure.history == History::always;
  const std::string noun = is_motion ? measure.name : "orbit for " + measure.name;
  const double duration = judged.request.duration;
  const StoredVariable* until = judged.result.find_for_each_start(judged.verdict.name);
  if (until == nullptr) {
    text += fmt::format("Without {}, this file does not say how long its motion can be believed.\n",
                        judged.verdict.name);
    return true;
  }
  Distribution times;
  Tally whole;
  scan_checked(judged.result, *until, [&](const Box& box) {
    for (const double value : verdicts_in(judged.result, *until, box)) {
      times.add(value);
      if (!std::isnan(value)) whole.add(value == duration ? 1 : 0);
    }
  });
  if (whole.all == 0) return true;
  if (whole.trusted == whole.all) {
    text += whole.all == 1 ? fmt::format("The whole {} can be believed.\n", noun)
                           : fmt::format("Every {}{} can be believed to its end.\n", noun,
                                         unless_failed(judged.result));
    return true;
  }
  text += whole.all == 1
              ? fmt::format("The {} can be believed until {:.4g} s of its {:g} s.", noun,
                            times.least, duration)
              : fmt::format(
                    "Every {} can be believed until {:.4g} s, half of them until {:.4g} s, and "
                    "{} to the end.",
                    noun, times.least, times.percentile(0.5), whole.text("start"));
  const Names own = judged.names(Basis::orbit);
  if (own.empty()) {
    text += " Later points are typical of its region, and are not this start's own.\n";
  } else if (judged.result.run().strictest_check() == Mode::strict) {
    text += fmt::format(" Beyond that, {} withheld.\n",
                        is_motion ? "the values are"
                                  : alternatives(own, "and") + (own.size() > 1 ? " are" : " is"));
    if (judged.outputs.checks.aim == Outputs::Aim::event)
      text += fmt::format("With a history, as in {}: {{every: {:g}}}, it gets more digits.\n",
                          measure.name, duration);
  } else {
    text += "\n";
  }
  return own.empty();
}

std::string remedy(const Run& run) {
  const Mode mode = run.strictest_check();
  if (mode == Mode::strict) return how_to_keep_typical_values;
  if (mode == Mode::refine) return "The rest are typical values, so use them only in statistics.";
  bool improvable = false;
  for (std::size_t i = 0; i < run.case_count(); ++i) {
    const Integrator integrator = run.integrator_of(i);
    improvable = improvable || !integrator.is_adaptive() ||
                 integrator.tolerance > integrator.precision().usual_tolerance;
  }
  return fmt::format("To believe more, use {}verify: refine.",
                     improvable ? "a smaller " + accuracy_keys(run) + ", or " : "");
}

}  // namespace

bool is_checked(const Run& run, const std::string& case_name) {
  const auto own = std::ranges::find(run.cases, case_name, &Case::name);
  return own == run.cases.end() ||
         run.verify.mode_for(own->integrator.value_or(run.integrator)) != Mode::no;
}

double needed_time(const Run& run, const Variable& variable) {
  const Request* request = run.request(variable.origin);
  return request != nullptr ? request->duration : 0;
}

bool has_untrusted(const StoredResult& result, const Variable& variable) {
  const StoredVariable* verdict = result.find(variable.trusted_by);
  if (verdict == nullptr) return false;
  const double needed = verdict->codes.empty() ? needed_time(result.run(), variable) : 1;
  bool found = false;
  scan_checked(result, *verdict, [&](const Box& box) {
    for (const double value : verdicts_in(result, *verdict, box)) found = found || value < needed;
  });
  return found;
}

bool withholds(const StoredResult& result, const Variable& variable) {
  return variable.basis != Basis::typical && result.run().strictest_check() == Mode::strict &&
         has_untrusted(result, variable);
}

std::string trust_report(const StoredResult& result) {
  const Run& run = result.run();
  const Layout layout(run);
  std::string text;
  bool all = true;
  bool is_verifiable = false;
  Names typical;
  for (std::size_t i = 0; i < run.requests.size(); ++i) {
    const Outputs& outputs = *layout.outputs[i];
    const Request& request = run.requests[i];
    is_verifiable = is_verifiable || request.measure->is_verifiable;
    for (const auto& [verdict, report] :
         {std::pair(outputs.checks.trusted, &report_events),
          std::pair(outputs.checks.trusted_until, &report_orbits)}) {
      if (verdict)
        all = report({result, request, outputs, outputs.variables[verdict.column]}, text) && all;
    }
    if (outputs.variables[0].basis == Basis::typical && !outputs.checks.trusted_until)
      typical.push_back(request.measure->name);
  }
  if (!all) text += remedy(run) + "\n";
  if (is_verifiable && run.checks().first == Mode::no) {
    text += fmt::format(
        "{} not checked, and chaos makes late ones wrong; verify: true checks them.\n",
        run.strictest_check() == Mode::no ? "The values were" : "The RK4's values were");
  }
  if (!typical.empty()) {
    text += fmt::format(
        "For a chaotic start, the values of {} are typical of its region, and are not its own.\n",
        alternatives(typical, "and"));
  }
  return text.empty() ? "" : "\n" + text;
}

}  // namespace dpchaos::detail
