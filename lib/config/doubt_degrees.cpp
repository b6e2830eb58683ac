// Numbers that would be taken as radians, but were probably meant as degrees.
#include <fmt/format.h>

#include "config/limits.hpp"
#include "config/reading.hpp"
#include "sweep/ranges.hpp"
#include "text/cells.hpp"

namespace dpchaos::detail {
namespace {

/// Null unless the step is the name of an axis of the user's own with these units.
const Axis* own_axis_at(const Run& run, const Formula::Step& step, std::string_view units) {
  const Axis* axis =
      step.operation == Operation::name ? run.axis(static_cast<Key>(step.name)) : nullptr;
  return axis != nullptr && axis->own_units == units ? axis : nullptr;
}

/// Empty if the formula raises no doubt.
std::string doubt_about(const Tie& tie, const Run& run, const Ranges& ranges) {
  const std::vector<Formula::Step>& steps = tie.formula.steps;
  const bool has_degrees = mentions_degrees(tie.text);
  double largest_bare = 0;
  for (std::size_t i = 0; i < steps.size(); ++i) {
    const Formula::Step next = i + 1 < steps.size() ? steps[i + 1] : steps[i];
    if (const Axis* axis = own_axis_at(run, steps[i], "1")) {
      const double size = ranges[axis->key].size();
      largest_bare = larger(largest_bare, size);
      if (size > limits::bare_angle &&
          (next.operation == Operation::sin || next.operation == Operation::cos))
        return fmt::format("takes {} of up to {:g} as an angle; give its values deg or rad",
                           axis->own_name, size);
    }
    const Axis* rate = own_axis_at(run, steps[i], "rad/s");
    if (rate != nullptr && tie.key == Key::frequency && mentions_pi(tie.text) &&
        !mentions_word(tie.text, "rad"))
      return "has pi, but " + rate->own_name +
             " is in rad/s already, even if it was given in Hz; "
             "remove 2*pi, or write rad/s after the formula";
    const Axis* angle = own_axis_at(run, steps[i], "rad");
    const bool converts =
        i + 2 < steps.size() && steps[i + 2].operation == Operation::multiply &&
        (next.constant == from_degrees(1) || (next.constant == pi && tie.text.ends_with("180")));
    if (angle != nullptr && converts)
      return "converts " + angle->own_name + " from degrees, but that is an angle already";
    // Among degrees, the reader of formulas has already looked for bare constants.
    if (!has_degrees) largest_bare = larger(largest_bare, abs(steps[i].constant));
  }
  const double size = ranges[tie.key].size();
  // A formula with pi may convert its numbers, and one with deg does if it comes out smaller.
  const bool is_clear = mentions_word(tie.text, "rad") || mentions_pi(tie.text) ||
                        (has_degrees && size < largest_bare / 2);
  if (!quantity(tie.key).is_angle() || is_clear || !std::isfinite(size) ||
      smaller(largest_bare, size) <= limits::bare_angle)
    return "";
  return fmt::format(
      "reaches {:g} radians; if its numbers are degrees, write deg after each, and "
      "otherwise write rad after the formula",
      size);
}

/// A fraction is not doubted, because few would write a fraction of a degree without saying so.
void doubt_beside(const Field& angle, const Field& other) {
  using Kind = YamlNode::Kind;
  if (!angle.is(Kind::text) || !other.is(Kind::text) || !mentions_degrees(other.text()) ||
      angle.is_from_flag() != other.is_from_flag())
    return;
  const CellValue typed = read_cell(angle.text());
  if (!typed.unit && abs(typed.number) >= 1)
    angle.doubt(
        fmt::format("has no units, while {1} is in degrees; write \"{0} deg\" or \"{0} rad\"",
                    angle.text(), other.path()));
}

void doubt_angles_beside_degrees(const Field& root) {
  const auto doubt_both = [](const Field& first, const Field& second) {
    doubt_beside(first, second);
    doubt_beside(second, first);
  };
  const Field spread = root["ensemble"]["spread"];
  std::vector<Field> sections = root["cases"].children();
  sections.insert(sections.end(), {root["start"], spread});
  for (const Field& section : sections) doubt_both(section["theta1"], section["theta2"]);
  for (const Field& row : root["starts"].children()) {
    if (const std::vector<Field> state = row.children(); state.size() == 4)
      doubt_both(state[0], state[1]);
  }
  for (const char* key : {"theta1", "theta2"}) {
    doubt_beside(spread[key], root["start"][key]);
    doubt_beside(root["sweep"][key]["width"], root["start"][key]);
  }
}

}  // namespace

void doubt_likely_degrees(const Field& root, const Run& run) {
  doubt_angles_beside_degrees(root);
  if (run.ties.empty() && run.cases.empty()) return;
  const Ranges ranges = ranges_of(run);
  for (std::size_t i = 0; i < run.case_count(); ++i) {
    for (const Tie& tie : run.ties_of(i)) {
      if (tie.solve) continue;
      if (const std::string doubt = doubt_about(tie, run, ranges); !doubt.empty())
        return formula_field(root, run, i, tie.key).doubt(doubt);
    }
  }
}

}  // namespace dpchaos::detail
