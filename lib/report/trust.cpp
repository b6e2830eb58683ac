#include "report/trust.hpp"

#include <fmt/format.h>

#include "kernel/verified.hpp"
#include "report/describe.hpp"
#include "report/distribution.hpp"

namespace dpchaos::detail {
namespace {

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

Distribution distribution_of(const StoredResult& result, const StoredVariable& variable) {
  Distribution all;
  result.scan(variable, Box::whole(variable.shape()), [&](const std::vector<double>& values) {
    for (const double value : values) all.add(value);
  });
  return all;
}

/// A picture spreads its colours over the range of the values, and so can show nothing but errors
/// that are far smaller than `within`.
std::string noise_warning(const StoredResult& result, const StoredVariable& value,
                          const StoredVariable* error, const std::string& noun) {
  if (error == nullptr) return "";
  Distribution values = distribution_of(result, value);
  Distribution errors = distribution_of(result, *error);
  const double range = values.percentile(0.95) - values.percentile(0.05);
  const double noise = errors.percentile(0.5);
  if (values.count < 100 || !(noise > 0.01 * range && range > 0)) return "";
  return fmt::format(
      "The {0}s span only {1:.2g} {2} and are uncertain by {3:.2g} {2}, which shows as speckle; "
      "use verify: {{refine: true, within: {4:.0e}}}.\n",
      noun, range, value.units, noise, range / 1000);
}

// Each of these two returns whether all can be believed.

/// For a measure that gives each start a verdict.
bool report_verdicts(const StoredResult& result, const VerifiableOutputs& outputs,
                     std::string& text) {
  const VerifiableOutputs::Wording& wording = outputs.wording;
  const Variable& declared = outputs.variables[wording.value.column];
  for (const std::string& name : {declared.explained_by, declared.trusted_by, declared.name}) {
    const StoredVariable* found = result.find_for_each_start(name);
    if (found != nullptr && found->axes == result.variable(declared.explained_by).axes) continue;
    text += fmt::format("Without {}, this file does not say which {}s can be believed.\n", name,
                        wording.noun);
    return true;
  }
  const StoredVariable& value = result.variable(declared.name);
  const StoredVariable& outcome = result.variable(declared.explained_by);
  Tally all;
  Tally with_value;
  Tally none_in_time;
  double earliest_doubt = infinity;
  const auto too_late =
      static_cast<double>(std::ranges::find(outcome.codes, "none_in_time") - outcome.codes.begin());
  const Tiling pieces(Box::whole(outcome.shape()), 1U << 16U);
  for (std::size_t piece = 0; piece < pieces.size(); ++piece) {
    const std::vector<double> codes = result.read(outcome, pieces[piece]);
    const std::vector<double> trusted =
        result.read(result.variable(declared.trusted_by), pieces[piece]);
    const std::vector<double> times = result.read(value, pieces[piece]);
    for (std::size_t i = 0; i < codes.size(); ++i) {
      if (std::isnan(codes[i] + trusted[i])) continue;
      all.add(trusted[i]);
      if (!std::isnan(times[i])) with_value.add(trusted[i]);
      if (codes[i] == too_late) none_in_time.add(trusted[i]);
      if (trusted[i] == 0) earliest_doubt = smaller(times[i], earliest_doubt);
    }
  }
  if (none_in_time.all > 0)
    text += fmt::format("Of those that {}, {} can be believed.\n", wording.none_in_time,
                        none_in_time.text("start"));
  if (with_value.all > 0) {
    text += with_value.text(wording.noun) + " can be believed";
    text += earliest_doubt < infinity
                ? fmt::format("; the earliest in doubt is at {:.3g} s.\n", earliest_doubt)
                : ".\n";
    if (wording.error)
      text += noise_warning(
          result, value, result.find(outputs.variables[wording.error.column].name), wording.noun);
  }
  return all.trusted == all.all;
}

/// For a measure that says until when each start's history can be believed.
bool report_times(const StoredResult& result, const VerifiableOutputs& outputs, double duration,
                  std::string& text) {
  const std::string& noun = outputs.wording.noun;
  const std::string& name = outputs.variables[outputs.wording.value.column].trusted_by;
  const StoredVariable* until = result.find_for_each_start(name);
  if (until == nullptr) {
    text += fmt::format("Without {}, this file does not say how long its motion can be believed.\n",
                        name);
    return true;
  }
  Distribution times;
  Tally whole;
  result.scan(*until, Box::whole(until->shape()), [&](const std::vector<double>& values) {
    for (const double value : values) times.add(value);
    whole.trusted += static_cast<double>(std::ranges::count(values, duration));
  });
  whole.all = static_cast<double>(times.count);
  if (whole.all == 0) return true;
  if (whole.trusted == whole.all) {
    text += whole.all == 1 ? fmt::format("The whole {} can be believed.\n", noun)
                           : fmt::format("Every {} can be believed to its end.\n", noun);
  } else if (whole.all == 1) {
    text += fmt::format("The {} can be believed until {:.4g} s of its {:g} s.\n", noun, times.least,
                        duration);
  } else {
    text += fmt::format(
        "Every {} can be believed until {:.4g} s, half of them until {:.4g} s, and {} to the "
        "end.\n",
        noun, times.least, times.percentile(0.5), whole.text("start"));
  }
  return whole.trusted == whole.all;
}

std::string remedy(const Run& run) {
  bool highest = true;
  bool improvable = false;
  for (std::size_t i = 0; i < run.case_count(); ++i) {
    const Integrator integrator = run.integrator_of(i);
    highest = highest && (integrator.double_double || (run.verify && run.verify->refine));
    improvable = improvable || !integrator.is_adaptive() ||
                 integrator.tolerance > (integrator.double_double ? 1e-30 : 1e-13);
  }
  const std::string smaller_key = "a smaller " + accuracy_keys(run);
  if (!highest)
    return "To believe more, use " + (improvable ? smaller_key + ", or " : "") +
           "verify: refine.\n";
  if (improvable && run.integrator_of(0).double_double)
    return "To believe more, use " + smaller_key + ".\n";
  return "The rest outlasts even double-double precision, so use it only in statistics.\n";
}

}  // namespace

std::string trust_report(const StoredResult& result) {
  const Run& run = result.run();
  if (!run.verify) return "";
  std::string text;
  bool all = true;
  const Layout layout(run);
  for (std::size_t i = 0; i < run.requests.size(); ++i) {
    const auto* outputs = dynamic_cast<const VerifiableOutputs*>(layout.outputs[i].get());
    if (outputs == nullptr) continue;
    const bool is_history = !outputs->variables[outputs->wording.value.column].axis.empty();
    all = (is_history ? report_times(result, *outputs, run.requests[i].duration, text)
                      : report_verdicts(result, *outputs, text)) &&
          all;
  }
  if (!all) text += remedy(run);
  return text.empty() ? "" : "\n" + text;
}

}  // namespace dpchaos::detail
