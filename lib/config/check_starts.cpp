// Every start of a run must be physical, and no two parts may set the same key.
#include <fmt/format.h>

#include "config/limits.hpp"
#include "config/rules.hpp"
#include "model/observables.hpp"
#include "sweep/ranges.hpp"

namespace dpchaos::detail {
namespace {

void check_value(const Field& field, const Quantity& of, double value, const Run& run) {
  if (of.group == Group::rigid && run.base.pendulum.shape != Shape::rigid)
    field.refuse_key("needs pendulum.shape: rigid");
  field.check(value, of.units, of.sign);
}

void check_axis(const Field& field, const Axis& axis, const Run& run) {
  if (axis.values.empty() || static_cast<double>(axis.values.size()) > limits::axis_values)
    field.refuse(fmt::format("must have 1 to {}", counted(limits::axis_values, "value")));
  if (run.axis(axis.key) != &axis) field.refuse_key("is swept twice");
  if (std::ranges::any_of(axis.values, [](double value) { return std::isnan(value); }))
    field.refuse("must be finite");
  std::vector<double> sorted = axis.values;
  if (!std::ranges::is_sorted(sorted)) std::ranges::sort(sorted);
  const Sign sign = axis.swept().sign;
  if (sign != Sign::any && sorted[0] < (sign == Sign::positive ? limits::smallest : 0))
    field.refuse(fmt::format("reaches {:g}, but must stay {} 0", sorted[0],
                             sign == Sign::positive ? "above" : "at least"));
  for (const double end : {sorted.front(), sorted.back()})
    check_value(field, axis.swept(), end, run);
  if (const auto twice = std::ranges::adjacent_find(sorted); twice != sorted.end()) {
    field.refuse(axis.form == Axis::Form::list
                     ? fmt::format("lists {} twice", *twice)
                     : fmt::format("is too narrow for {} distinct values in double precision",
                                   sorted.size()));
  }
}

void check_table(const Field& root, const Run& run) {
  const StartTable& table = run.table;
  if (static_cast<double>(table.rows) > limits::axis_values)
    root["starts"].refuse("can have at most " + counted(limits::axis_values, "row"));
  for (std::size_t i = 0; i < table.values.size(); ++i) {
    const Quantity& each = quantity(table.keys[i % table.keys.size()]);
    if (const std::string fault = number_fault(table.values[i], each.units, each.sign);
        !fault.empty())
      root["starts"].refuse(
          fmt::format("has a {} at index {} that {}", each.name, i / table.keys.size(), fault));
  }
  for (const Key key : table.keys) {
    const std::string name(quantity(key).name);
    const std::string cause = "cannot go with a list of starts that sets " + name;
    if (run.ensemble.shell && quantity(key).is_of_start()) root["ensemble"].refuse_key(cause);
    if (run.axis(key) != nullptr) root["sweep"][name].refuse_key(cause);
    if (find_tie(run.ties, key) != nullptr) place_of(root, key).refuse_key(cause);
    for (const Case& each : run.cases) {
      if (each.sets(key)) root["cases"][each.name][name].refuse_key(cause);
    }
  }
}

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
      if (!tie.solve && std::ranges::count(tied, tie.key) == 0) tied.push_back(tie.key);
    }
  }
  if (tied.empty()) return;
  const auto bad = find_bad_cell(run, spread, [&](const Ranges& ranges) {
    return std::ranges::all_of(
        tied, [&](Key key) { return range_fault(quantity(key), ranges[key]).empty(); });
  });
  for (const Tie& tie : bad ? in_order(run.ties_of(bad->case_index)) : Ties()) {
    const std::string fault = range_fault(quantity(tie.key), bad->ranges[tie.key]);
    if (fault.empty() || tie.solve) continue;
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

void check_shell(const Field& root, const Run& run) {
  const Ranges ranges = ranges_of(run);
  const Field energy = place_of(root, *run.ensemble.shell);
  if (!run.ensemble.spread.empty())
    root["ensemble"]["spread"].refuse_key("is for a cloud, and cannot go with an energy shell");
  for (const Quantity& each : quantities) {
    const Key key = each.key;
    if (each.is_of_start() && is_set_anywhere(root, run, key))
      place_of(root, key).refuse_key("cannot be set: " + energy.path() + " draws the whole start");
    if (std::ranges::count(friction_keys, key) + std::ranges::count(amplitude_keys, key) == 0)
      continue;
    if (ranges[key].size() == 0) continue;
    const bool drives = quantity(key).group == Group::drive;
    const std::string cause =
        fmt::format(": a {} pendulum leaves its energy shell", drives ? "driven" : "damped");
    if (run.table.sets(key))
      root["starts"].refuse((drives ? "must have no drive" : "must have no friction") + cause);
    const std::vector<Field> fields = settings_of(root, key);
    (fields.empty() ? place_of(root, key) : fields.back()).refuse("must be 0" + cause);
  }
}

/// The place that gives a key its values in a case, if that is not the run's own plain value.
std::optional<Field> varying_place(const Field& root, const Run& run, std::size_t case_index,
                                   Key key) {
  const std::string name(quantity(key).name);
  if (run.axis(key) != nullptr) return root["sweep"][name];
  if (run.table.sets(key)) return root["starts"][name];
  if (run.ensemble.spread_of(key) != nullptr) return root["ensemble"]["spread"][name];
  if (!run.cases.empty() && run.cases[case_index].sets(key))
    return root["cases"][run.cases[case_index].name][name];
  return std::nullopt;
}

/// In one case, an arm has its momentum or its angular velocity, and a section leaves it neither.
void check_momentum(const Field& root, const Run& run, std::size_t case_index, std::size_t arm) {
  const StartForm form = run.form_of(case_index);
  const Key momentum = momentum_keys[arm];
  const std::string name(quantity(momentum).name);
  const bool is_fixed = form.section && form.section->arm == arm;
  for (const Key key : {start_keys[arm], start_keys[2 + arm], momentum}) {
    std::optional<Field> place = varying_place(root, run, case_index, key);
    const Field own = root["start"][std::string(quantity(key).name)];
    if (!place && run.form.solves(key) &&
        (own || run.base[key] != 0 || find_tie(run.ties, key) != nullptr))
      place = own;
    if (!place && is_fixed && own) place = own;
    if (!place) continue;
    if (is_fixed) place->refuse("cannot be set: the section fixes that arm's angle and speed");
    if (form.solves(key))
      place->refuse(form.section ? "does not name one point of a section; give " + name + " instead"
                                 : "cannot go with " + name + "; keep one");
    if (key == momentum && !form.uses(key))
      place->refuse("needs each start to have a momentum; set start." + name +
                    ", and no omega of that arm");
  }
  const Axis* axis = run.axis(momentum);
  if (root && axis != nullptr && axis->form == Axis::Form::window && !form.section &&
      !root["start"][name] && !root["sweep"][name]["center"])
    root["sweep"][name].refuse("needs a center, since the start has no " + name);
  for (const Tie& tie : run.ties_of(case_index)) {
    if (!form.uses(momentum) && std::ranges::count(tie.inputs(), momentum) > 0)
      formula_field(root, run, case_index, tie.key)
          .refuse("uses " + name + ", which the config does not set");
  }
}

void check_form(const Field& root, const Run& run) {
  const std::optional<Section>& section = run.form.section;
  if (section) root["section"]["at"].check(section->at, "rad", Sign::any);
  for (std::size_t i = 0; i < 2 * run.case_count(); ++i) check_momentum(root, run, i / 2, i % 2);
  if (run.energy_key() == Key::energy_ratio && ranges_of(run).least[Key::g] == 0)
    place_of(root, Key::energy_ratio)
        .refuse_key("has no meaning without gravity; give the energy in joules");
  if (run.start_count() == 1 && !run.ensemble && !run.table && run.axes.empty() &&
      run.form.is_off_section(run.center(0).start))
    root["section"].refuse(
        fmt::format("needs {:.6g} J more for this start", -section->margin(run.center(0))));
}

void check_cloud(const Field& root, const Run& run) {
  const std::vector<Offset>& spread = run.ensemble.spread;
  if (std::ranges::count(spread, 0.0, &Offset::value) == std::ssize(spread))
    root["ensemble"].refuse("needs a spread above 0, such as spread: {theta1: 1e-6}, or an energy");
  for (const Offset& width : spread) {
    const Key key = width.key;
    const Field field = root["ensemble"]["spread"][std::string(quantity(key).name)];
    if (width.value == 0) continue;
    const auto stays_physical = [&](const Ranges& ranges) {
      return quantity(key).sign == Sign::any ||
             ranges.least[key] >= run.ensemble.reach(width, ranges.least[key]);
    };
    if (const auto bad = find_bad_cell(run, Spread::left_out, stays_physical)) {
      field.refuse(fmt::format("takes {} from {:g} to below 0{}", quantity(key).name,
                               bad->setup[key],
                               run.ensemble.uniform ? "" : " within three standard deviations"));
    }
    const double size = ranges_of(run)[key].size();
    if (width.beside(size) == 0) field.refuse("is a percentage of 0, which spreads nothing");
    const Axis* axis = run.axis(key);
    if (width.beside(0) == 0 && axis != nullptr && std::ranges::count(axis->values, 0.0) > 0)
      field.warn("is a percentage, so it spreads nothing where the sweep has 0");
    if (width.beside(size) < 0x1p-52 * size)
      field.refuse("is too small for double precision: rounding would lose it");
  }
}

}  // namespace

void check_starts(const Field& root, const Run& run) {
  for (const Quantity& each : quantities) {
    if (each.group != Group::rigid || run.base.pendulum.shape == Shape::rigid)
      check_value(root[section_of(each.key)][std::string(each.name)], each, run.base[each.key],
                  run);
  }
  for (const Case& each : run.cases) {
    for (const auto& [key, value] : each.settings)
      check_value(root["cases"][each.name][std::string(quantity(key).name)], quantity(key), value,
                  run);
  }
  for (const Axis& axis : run.axes)
    check_axis(root["sweep"][std::string(axis.swept().name)], axis, run);
  for (const Offset& width : run.ensemble.spread) {
    Quantity spread = quantity(width.key);
    spread.sign = Sign::non_negative;
    check_value(root["ensemble"]["spread"][std::string(spread.name)], spread, width.value, run);
  }
  check_sizes(root, run);
  check_table(root, run);
  check_form(root, run);
  check_cells(root, run);
  if (run.ensemble) run.ensemble.shell ? check_shell(root, run) : check_cloud(root, run);
}

}  // namespace dpchaos::detail
