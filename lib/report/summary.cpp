#include "report/summary.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "report/describe.hpp"
#include "report/distribution.hpp"
#include "report/fates.hpp"
#include "report/trust.hpp"

namespace dpchaos::detail {
namespace {

using Axes = std::vector<const Dimension*>;
constexpr std::size_t most_rows = 40;

/// One number for each start: a variable, at one point of its own axis if it has one.
struct Headline {
  const StoredVariable* variable;
  std::string title;
  std::size_t point = 0;

  [[nodiscard]] Box within(Box starts) const {
    if (!variable->axis.empty()) starts.append(point, 1);
    return starts;
  }
};

Box box_of(const Axes& axes) {
  Box box;
  for (const Dimension* axis : axes) box.append(0, axis->size());
  return box;
}

bool has_a_value(const StoredResult& result, const Headline& headline) {
  bool found = false;
  result.scan(*headline.variable, headline.within(box_of(headline.variable->start_axes())),
              [&](const std::vector<double>& values) {
                found =
                    found || !std::ranges::all_of(values, [](double x) { return std::isnan(x); });
              });
  return found;
}

/// A history or a long axis is shown by its last point, and any other whole, without its padding.
void add_headlines(const StoredResult& result, const StoredVariable& variable,
                   std::vector<Headline>& headlines) {
  const Run& run = result.run();
  const std::string units = variable.units == "1" ? "" : " (" + variable.units + ")";
  if (variable.axis.empty()) return headlines.push_back({&variable, variable.name + units});
  const std::vector<double>& points = variable.axes.back()->values;
  if (variable.axis.starts_with(history_axis) && !points.empty()) {
    const auto last = std::ranges::max_element(points, {}, [](double time) { return abs(time); });
    const bool is_end = std::ranges::count(run.requests, abs(*last), &Request::duration) > 0;
    return headlines.push_back({&variable,
                                is_end ? "final " + variable.name + units
                                       : fmt::format("{} at {} s{}", variable.name, *last, units),
                                static_cast<std::size_t>(last - points.begin())});
  }
  const bool is_long = points.size() > 8 && !variable.is_padded;
  for (std::size_t i = is_long ? points.size() - 1 : 0; i < points.size(); ++i) {
    headlines.push_back({&variable, fmt::format("{}[{}]{}", variable.name, points[i], units), i});
    if (variable.is_padded && !has_a_value(result, headlines.back())) headlines.pop_back();
  }
}

std::string number_text(const Variable& variable, double value, int digits) {
  if (std::isnan(value)) return "-";
  if (!variable.codes.empty()) return variable.codes[static_cast<std::size_t>(value)];
  if (variable.whole_numbers) return grouped(value);
  return fmt::format("{:.{}g}", value, variable.is_error ? 2 : digits);
}

/// The variable whose 95% interval this one is a bound of, or else itself.
const StoredVariable& estimate_of(const StoredResult& result, const StoredVariable& variable) {
  for (const StoredVariable& each : result.variables()) {
    if (each.lower_bound == variable.name || each.upper_bound == variable.name) return each;
  }
  return variable;
}

/// Up to the first digit of its uncertainty, or the second if the first is 1 or 2. A bound is
/// rounded away from the estimate.
std::string estimate_text(const Variable& estimate, const Variable& variable, double value,
                          double uncertainty) {
  const double place = std::floor(std::log10(uncertainty / 3));
  const double units = value / std::pow(10, place);
  const double whole = variable.name == estimate.lower_bound   ? std::floor(units + 1e-6)
                       : variable.name == estimate.upper_bound ? std::ceil(units - 1e-6)
                                                               : std::round(units);
  if (whole == 0 && value == 0) return "0";
  return fmt::format("{:.{}f}", whole * std::pow(10, place) + 0.0,
                     static_cast<int>(larger(-place, 0.0)));
}

/// A headline's values, each with no more digits than are right.
Names value_texts(const StoredResult& result, const Headline& headline, const Box& starts,
                  int digits) {
  const StoredVariable& variable = *headline.variable;
  const std::vector<double> values = result.read(variable, headline.within(starts));
  const auto linked = [&](const std::string& name) {
    const StoredVariable* found = result.find(name);
    return found != nullptr && found->axes == variable.start_axes() ? found : nullptr;
  };
  const auto read = [&](const StoredVariable* other) {
    return other != nullptr ? result.read(*other, starts)
                            : std::vector(values.size(), not_a_number);
  };
  const StoredVariable* verdict = linked(variable.trusted_by);
  const StoredVariable* bound = linked(variable.error_bound);
  const std::vector<double> verdicts = read(verdict);
  const std::vector<double> errors = read(bound);
  const std::vector<double> failures = read(linked("failed"));
  const StoredVariable& estimate = estimate_of(result, variable);
  const std::vector<double> lows = read(linked(estimate.lower_bound));
  const std::vector<double> highs = read(linked(estimate.upper_bound));
  const std::vector<double> scatter = read(linked(variable.standard_error));
  const double time = variable.axis.starts_with(history_axis)
                          ? abs(variable.axes.back()->values[headline.point])
                          : needed_time(result.run(), variable);
  const Run& run = result.run();
  const Names& cases = variable.axes.empty() ? Names() : variable.axes[0]->labels;
  Names texts;
  for (std::size_t i = 0; i < values.size(); ++i) {
    const double value = values[i];
    // The bound is on a distance between states, from which other quantities follow.
    const double error = bound == nullptr || bound->units == variable.units ? errors[i]
                         : variable.units == "rad/s" ? errors[i] / time_scale(run.center(0))
                                                     : errors[i] * 4 * larger(abs(value), 1.0);
    const double last_place = std::ceil(std::log10(2 * error));
    const double right = std::floor(std::log10(abs(value))) - last_place + 1;
    std::string text =
        right < 1 && value != 0 && variable.codes.empty()
            ? "~0"
            : number_text(variable, value,
                          right >= 1 && right < digits ? static_cast<int>(right) : digits);
    const double uncertainty = std::fmax((highs[i] - lows[i]) / 2, 2 * scatter[i]);
    if (uncertainty > 1e-12 && !std::isnan(value))
      text = estimate_text(estimate, variable, value, uncertainty);
    // A start that failed, or whose case was not checked, has no verdict to speak of.
    const bool is_judged =
        verdict != nullptr && failures[i] != 1 &&
        (cases.empty() || is_checked(run, cases[i * cases.size() / values.size()]));
    if (is_judged && Fates::is_doubtful(*verdict, verdicts[i], time)) {
      if (variable.basis == Basis::typical) {
        text = number_text(variable, value, 3) + (std::isnan(value) ? "" : " (typical)");
      } else {
        text = run.strictest_check() == Verify::Mode::strict ? unresolved : "untrusted";
      }
    }
    texts.push_back(text);
  }
  return texts;
}

/// With as many digits as it takes to tell a value from its neighbours.
std::string point_text(const Dimension& axis, std::size_t i) {
  if (!axis.labels.empty()) return axis.labels[i];
  const auto [least, most] = std::ranges::minmax(axis.values);
  return fmt::format("{:.{}g}", axis.values[i], most - least < 1e-3 * abs(most) ? 17 : 6);
}

std::string axis_title(const Dimension& axis) {
  return axis.name + (axis.units.empty() || axis.units == "1" ? "" : " (" + axis.units + ")");
}

std::string listing(const StoredResult& result, const Axes& axes,
                    const std::vector<Headline>& headlines) {
  const Box all = box_of(axes);
  std::vector<Names> rows(all.size() + 1);
  for (std::size_t d = 0; d < axes.size(); ++d) {
    rows[0].push_back(axis_title(*axes[d]));
    for (std::size_t i = 0; i < all.size(); ++i)
      rows[i + 1].push_back(point_text(*axes[d], all.index_of(i)[d]));
  }
  for (const Headline& headline : headlines) {
    rows[0].push_back(headline.title);
    const Names texts = value_texts(result, headline, all,
                                    all.size() > 1 && headline.variable->axis.empty() ? 4 : 7);
    for (std::size_t i = 0; i < all.size(); ++i) rows[i + 1].push_back(texts[i]);
  }
  if (all.size() > 1) return aligned(rows);
  std::vector<Names> upright;
  for (std::size_t i = 0; i < rows[0].size(); ++i) upright.push_back({rows[0][i], rows[1][i]});
  return aligned(upright);
}

/// The last count is of the values that are masked.
std::vector<double> code_counts(const StoredResult& result, const StoredVariable& variable,
                                const Box& box) {
  std::vector<std::size_t> counts(variable.codes.size() + 1);
  result.scan(variable, box, [&](const std::vector<double>& values) {
    for (const double value : values) ++counts[variable.code_of(value)];
  });
  return {counts.begin(), counts.end()};
}

std::string code_counts_text(const StoredResult& result, const StoredVariable& variable,
                             const Box& box) {
  const std::vector<double> counts = code_counts(result, variable, box);
  const double unmasked = static_cast<double>(box.size()) - counts.back();
  Names parts;
  for (std::size_t code = 0; code < variable.codes.size(); ++code) {
    if (counts[code] == 0) continue;
    parts.push_back(fmt::format("{} {} ({:.1f}%)", variable.codes[code], grouped(counts[code]),
                                100 * counts[code] / unmasked));
  }
  return fmt::format("{}", fmt::join(parts, ", "));
}

/// Angles are ranked within half a turn of this, so that a cloud around pi stays in one piece.
double mean_direction(const StoredResult& result, const StoredVariable& variable, const Box& box) {
  SinCos<double> sum{0, 0};
  result.scan(variable, box, [&](const std::vector<double>& angles) {
    for (const double angle : angles) {
      if (!std::isnan(angle)) sum = {sum.sin + std::sin(angle), sum.cos + std::cos(angle)};
    }
  });
  return std::atan2(sum.sin, sum.cos);
}

Names percentile_cells(const StoredResult& result, const StoredVariable& variable, const Box& box) {
  const double middle = variable.is_circular ? mean_direction(result, variable, box) : 0;
  Distribution all;
  result.scan(variable, box, [&](const std::vector<double>& values) {
    for (const double value : values)
      all.add(variable.is_circular ? subtract_turns(value, excess_turns(value - middle)) : value);
  });
  Names cells;
  for (const double fraction : {0.0, 0.05, 0.5, 0.95, 1.0}) {
    const bool end = fraction == 0 || fraction == 1;
    const double value =
        end && all.count > 0 ? (fraction == 0 ? all.least : all.most) : all.percentile(fraction);
    cells.push_back((end || all.is_exact() ? "" : "~") + number_text(variable, value, 4));
  }
  auto missing = static_cast<double>(all.missing);
  if (const StoredVariable* present = result.find(on_section_name);
      present != nullptr && present->axes == variable.start_axes()) {
    Box starts = box;
    starts.offset.resize(present->axes.size());
    starts.count.resize(present->axes.size());
    missing -= code_counts(result, *present, starts)[0];
  }
  if (missing > 0) {
    const bool is_known = result.is_as_computed() && !variable.missing.empty() &&
                          (variable.missing != unresolved || withholds(result, variable));
    cells.push_back(fmt::format("leaving out {}: {}", grouped(missing),
                                !is_known ? "no value"
                                : variable.missing != unresolved && withholds(result, variable)
                                    ? variable.missing + " or unresolved"
                                    : variable.missing));
  }
  return cells;
}

std::string statistics(const StoredResult& result, const Box& starts,
                       const std::vector<Headline>& headlines) {
  std::vector<Names> rows{{"", "least", "5%", "median", "95%", "most"}};
  std::vector<Names> coded;
  for (const Headline& headline : headlines) {
    const StoredVariable& variable = *headline.variable;
    if (variable.codes.empty()) {
      Names& row = rows.emplace_back(percentile_cells(result, variable, headline.within(starts)));
      row.insert(row.begin(), headline.title);
    } else {
      coded.push_back(
          {headline.title, code_counts_text(result, variable, headline.within(starts))});
    }
  }
  rows.insert(rows.end(), coded.begin(), coded.end());
  return aligned(rows);
}

/// Cases are never pooled unless there are too many to show.
std::string section(const StoredResult& result, const Axes& axes,
                    const std::vector<Headline>& headlines) {
  Box starts = box_of(axes);
  if (starts.size() <= most_rows) {
    std::string text;
    // Too many columns are split into headlines, details and the ends of histories.
    std::array<std::vector<Headline>, 3> tables;
    for (const Headline& each : headlines) {
      const std::size_t kind = each.variable->axis.starts_with(history_axis) ? 2
                               : each.variable->role == Role::detail         ? 1
                                                                             : 0;
      tables[starts.size() > 1 && headlines.size() > 7 ? kind : 0].push_back(each);
    }
    for (const std::vector<Headline>& table : tables)
      text += table.empty() ? "" : "\n" + listing(result, axes, table);
    return text;
  }
  const Names& cases = axes[0]->labels;
  if (cases.empty() || cases.size() > most_rows)
    return "\n" + statistics(result, starts, headlines);
  std::string text;
  starts.count[0] = 1;
  for (std::size_t i = 0; i < cases.size(); ++i) {
    starts.offset[0] = i;
    text += fmt::format("\nCase {}\n{}", cases[i], statistics(result, starts, headlines));
  }
  return text;
}

/// The starts that the file holds, leaving out those that are masked.
struct Census {
  double starts = 1;
  double failed = 0;
  std::vector<double> by_failure{};  ///< Empty if the file does not say.

  explicit Census(const StoredResult& result) {
    for (const Dimension& axis : result.start_axes()) starts *= static_cast<double>(axis.size());
    const StoredVariable* failure = result.find_for_each_start("failure");
    if (failure == nullptr) return;
    by_failure = code_counts(result, *failure, Box::whole(failure->shape()));
    by_failure.pop_back();
    starts = std::accumulate(by_failure.begin(), by_failure.end(), 0.0);
    failed = by_failure.empty() ? 0 : starts - by_failure[0];
  }
};

}  // namespace

std::string summary(const StoredResult& result) {
  if (!result.provenance().summary.empty()) return result.provenance().summary;
  std::vector<std::pair<Axes, std::vector<Headline>>> groups;
  for (const StoredVariable& variable : result.variables()) {
    if (variable.role == Role::none || !variable.outer_axes.empty()) continue;
    auto group = std::ranges::find(groups, variable.start_axes(),
                                   [](const auto& each) { return each.first; });
    if (group == groups.end()) group = groups.insert(group, {variable.start_axes(), {}});
    add_headlines(result, variable, group->second);
  }
  for (auto& [axes, headlines] : groups) {
    // What describes the start comes before what came of it.
    std::stable_partition(headlines.begin(), headlines.end(),
                          [](const Headline& each) { return each.variable->origin == of_start; });
  }
  std::string text = describe(result.run());
  const Census census(result);
  if (census.starts != result.run().start_count()) {
    text += fmt::format("This file was changed after that run, and holds {}.\n",
                        counted(census.starts, "start"));
  }
  for (const auto& [axes, headlines] : groups) text += section(result, axes, headlines);
  if (census.failed > 0)
    text += fmt::format("\nFailed: {} of {}\n", grouped(census.failed),
                        counted(census.starts, "start"));
  return text + trust_report(result);
}

std::string origin_text(const StoredResult& result) {
  const Provenance& made = result.provenance();
  return fmt::format("dpchaos {} ({}), {}, {}, {}, {}", made.version, made.commit, made.compiler,
                     made.report.isa, counted(static_cast<double>(made.report.threads), "thread"),
                     rough_duration(made.report.seconds));
}

Names failure_warnings(const StoredResult& result) {
  const Census census(result);
  const std::vector<double>& counts = census.by_failure;
  const Run& run = result.run();
  Names warnings;
  const auto warn = [&](Failure failure, std::string_view cause, std::string_view remedy) {
    const auto code = static_cast<std::size_t>(failure);
    if (code >= counts.size() || counts[code] == 0) return;
    warnings.push_back(fmt::format("{} of {} failed, and got NaN in the measures that did: {}; {}",
                                   grouped(counts[code]), counted(census.starts, "start"), cause,
                                   remedy));
  };
  const std::string remedy = "use a smaller " + accuracy_keys(run);
  warn(Failure::too_many_steps, "the duration takes more steps than integrator.max_steps",
       "raise that, or shorten the duration");
  warn(Failure::energy_error, "the energy error passed integrator.max_energy_error", remedy);
  warn(Failure::not_finite, "the integration blew up", remedy);
  warn(Failure::step_too_long, "the step is too long for the pendulum's fastest small motion",
       "use a smaller integrator.dt, or the method taylor");
  warn(Failure::formula_not_finite, "a formula has no finite value somewhere on the orbit",
       "look for a division by 0, or a root or a logarithm of a negative number");
  return warnings;
}

}  // namespace dpchaos::detail
