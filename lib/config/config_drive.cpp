#include "config/config_sections.hpp"
#include "config/limits.hpp"
#include "sweep/ranges.hpp"
#include "text/numbers.hpp"

namespace dpchaos::detail {
namespace {

bool any_formula_uses(const Field& field, const std::string& name) {
  return field.is(YamlNode::Kind::text)
             ? mentions_word(field.text(), name)
             : std::ranges::any_of(field.children(), [&](const Field& child) {
                 return any_formula_uses(child, name);
               });
}

}  // namespace

bool borrows_drive_names(const Field& root) {
  if (root["drive"]) return false;
  bool has_any = false;
  for (const Quantity& each : quantities) {
    if (each.group != Group::drive) continue;
    const std::string name(each.name);
    const auto uses_it = [&](const char* section) { return any_formula_uses(root[section], name); };
    const bool is_borrowed = root["sweep"][name] &&
                             std::ranges::any_of(std::array{"start", "pendulum", "cases"}, uses_it);
    if (settings_of(root, each.key).size() > (is_borrowed ? 1 : 0)) return false;
    has_any = has_any || is_borrowed;
  }
  return has_any;
}

void check_drive(const Field& root, const Run& run) {
  if (borrows_drive_names(root)) {
    for (const Quantity& each : quantities) {
      if (each.group == Group::drive && run.varies(each.key))
        root["drive"].refuse(
            "is required, because the config uses its keys both for a drive and as names of its "
            "own");
    }
    return;
  }
  const auto place_of = [&](Key key) {
    const std::vector<Field> fields = settings_of(root, key);
    return fields.empty() ? root["starts"] : fields[0];
  };
  const auto is_given = [&](Key key) { return !settings_of(root, key).empty() || run.varies(key); };
  const Ranges ranges = ranges_of(run);
  // A key that is set to 0 is meant, as for a control run.
  for (const Key key : amplitude_keys) {
    if (ranges[key].size() == 0 || run.varies(Key::frequency) || ranges.most[Key::frequency] > 0)
      continue;
    if (key == Key::shake_x || key == Key::shake_y) {
      const std::string cause = "shakes nothing, because drive.frequency is 0";
      is_given(Key::frequency) ? place_of(key).warn(cause) : place_of(key).doubt(cause);
    } else if (!is_given(Key::frequency)) {
      place_of(key).doubt(
          "is constant, because there is no drive.frequency; if you mean that, set it to 0");
    }
  }
  if (ranges.most[Key::frequency] > 0 && !run.forces().is_driven() &&
      std::ranges::none_of(amplitude_keys, is_given))
    place_of(Key::frequency).doubt("drives nothing; also set shake_x, shake_y, torque1 or torque2");
}

double least_frequency(const Run& run) {
  const double least = ranges_of(run, Spread::included).least[Key::frequency];
  if (least > 0) return least;
  // The bounds of a formula are wide, and those of its single cells are not.
  double bound = ranges_of(run).most[Key::frequency];
  for (int i = 0; i < 40 && bound > 0; ++i) {
    const auto below = find_bad_cell(run, Spread::included, [&](const Ranges& ranges) {
      return ranges.least[Key::frequency] >= bound;
    });
    if (!below) return bound;
    bound = below->ranges.least[Key::frequency] / 2;
  }
  return 0;
}

void check_periods(const Field& field, const Measure& measure, const Run& run) {
  const auto has_period = [&](const Ranges& ranges) {
    return ranges.least[Key::frequency] > 0 ||
           !measure.counts_periods(forces_where([&](Key key) { return ranges[key].size() != 0; }));
  };
  if (measure.counts_periods(run.forces()) && find_bad_cell(run, Spread::included, has_period))
    field.refuse_key(
        "counts the periods of a drive, so drive.frequency must be above 0 for every start");
}

void check_period_count(const Field& field, const Request& request, const Run& run) {
  const double periods = request.duration * ranges_of(run).most[Key::frequency] / (2 * pi);
  if (request.measure->counts_periods(run.forces()) && std::isfinite(periods) &&
      periods > limits::periods)
    field.refuse_key(fmt::format("would look at {} periods of the drive in {} s; the limit is {}",
                                 grouped(periods), request.duration, grouped(limits::periods)));
}

}  // namespace dpchaos::detail
