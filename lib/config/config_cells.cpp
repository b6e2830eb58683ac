#include <fmt/format.h>

#include <fmt/ranges.h>

#include <algorithm>

#include "config/config_sections.hpp"
#include "config/limits.hpp"
#include "model/observables.hpp"
#include "sweep/ranges.hpp"

namespace dpchaos::detail {
namespace {

void refuse_cycles(const Field& root, const Run& run) {
  for (std::size_t i = 0; i < run.case_count(); ++i) {
    const Ties all = run.ties_of(i);
    const Ties sound = in_order(all);
    const auto is_stuck = [&](Key key) {
      return find_tie(all, key) != nullptr && find_tie(sound, key) == nullptr;
    };
    if (sound.size() == all.size()) continue;
    std::vector<Key> path{std::ranges::find_if(all, is_stuck, &Tie::key)->key};
    while (std::ranges::count(path, path.back()) < 2) {
      const std::vector<Key> inputs = find_tie(all, path.back())->inputs();
      path.push_back(*std::ranges::find_if(inputs, is_stuck));
    }
    Names names;
    for (auto key = std::ranges::find(path, path.back()); key != path.end(); ++key)
      names.emplace_back(quantity(*key).name);
    formula_field(root, run, i, path.back())
        .refuse(fmt::format("depends on itself: {}", fmt::join(names, " uses ")));
  }
}

std::string cell_text(const Run& run, const BadCell& cell) {
  Names parts;
  if (!run.cases.empty())
    parts.push_back("the case is " + in_quotes(run.cases[cell.case_index].name));
  for (const Axis& axis : run.axes)
    parts.push_back(fmt::format("{} = {}", axis.swept().name, cell.setup[axis.key]));
  if (run.table) parts.push_back(fmt::format("start = {}, counted from 0", cell.row));
  return parts.empty() ? "" : " where " + alternatives(parts, "and");
}

/// Empty if the key is allowed at both ends of its range.
std::string range_fault(const Quantity& each, const Interval& range) {
  // A formula may pass through any tiny value on its way to 0.
  const auto fault = [&](double value) {
    return number_fault(
        each.sign == Sign::non_negative && value > 0 ? larger(value, limits::smallest) : value,
        each.units, each.sign);
  };
  const std::string low = fault(range.least);
  return low.empty() ? fault(range.most) : low;
}

void check_formulas(const Field& root, const Run& run, Spread spread) {
  std::vector<Key> tied;
  for (std::size_t i = 0; i < run.case_count(); ++i) {
    for (const Tie& tie : run.ties_of(i)) {
      if (std::ranges::count(tied, tie.key) == 0) tied.push_back(tie.key);
    }
  }
  if (tied.empty()) return;
  const auto bad = find_bad_cell(run, spread, [&](const Ranges& ranges) {
    return std::ranges::all_of(
        tied, [&](Key key) { return range_fault(quantity(key), ranges[key]).empty(); });
  });
  for (const Tie& tie : bad ? in_order(run.ties_of(bad->case_index)) : Ties()) {
    const std::string fault = range_fault(quantity(tie.key), bad->ranges[tie.key]);
    if (fault.empty()) continue;
    formula_field(root, run, bad->case_index, tie.key)
        .refuse(fault + (spread == Spread::included ? " within the spread" : "") +
                cell_text(run, *bad));
  }
}

/// The conditioning falls as m2, l1 and the size of com2 rise, and as the other parameters' sizes
/// fall.
bool is_well_conditioned(const Ranges& ranges) {
  const auto nearest_zero = [](const Interval& range) {
    return range.has(0) ? 0 : smaller(abs(range.least), abs(range.most));
  };
  Setup worst = ranges.least;
  for (const Key key : {Key::m2, Key::l1, Key::com2}) worst[key] = ranges[key].size();
  worst[Key::com1] = nearest_zero(ranges[Key::com1]);
  Setup lightest = worst;
  lightest[Key::com2] = nearest_zero(ranges[Key::com2]);
  return conditioning(coefficients(worst.pendulum)) >= limits::conditioning &&
         coefficients(lightest.pendulum).b > 0;
}

}  // namespace

Field formula_field(const Field& root, const Run& run, std::size_t case_index, Key key) {
  const bool is_own = !run.cases.empty() && find_tie(run.cases[case_index].ties, key) != nullptr;
  const Field section = is_own ? root["cases"][run.cases[case_index].name] : root[section_of(key)];
  return section[std::string(quantity(key).name)];
}

void check_cells(const Field& root, const Run& run) {
  refuse_cycles(root, run);
  try {
    check_formulas(root, run, Spread::left_out);
    if (!run.ensemble.spread.empty()) check_formulas(root, run, Spread::included);
    const auto bad = find_bad_cell(run, Spread::left_out, is_well_conditioned);
    if (!bad) return;
    root["pendulum"].refuse(
        fmt::format("with m1 = {:g} and m2 = {:g} has an arm with next to no inertia of its own, "
                    "so double precision cannot follow it{}",
                    bad->setup.pendulum.m1, bad->setup.pendulum.m2, cell_text(run, *bad)));
  } catch (const std::length_error&) {
    root["sweep"].refuse(
        "keeps a formula at the edge of what is physical in too many cells to check; simplify the "
        "formula");
  }
}

}  // namespace dpchaos::detail
