// A key that was left out, or that nothing uses, often shows a run that nobody meant.
#include <fmt/format.h>

#include "config/rules.hpp"
#include "sweep/ranges.hpp"

namespace dpchaos::detail {
namespace {

void doubt_drive(const Field& root, const Run& run) {
  const auto is_given = [&](Key key) { return !settings_of(root, key).empty() || run.varies(key); };
  const Ranges ranges = ranges_of(run);
  // A key that is set to 0 is meant, as for a control run.
  for (const Key key : amplitude_keys) {
    if (ranges[key].size() == 0 || run.varies(Key::frequency) || ranges.most[Key::frequency] > 0)
      continue;
    if (key == Key::shake_x || key == Key::shake_y) {
      const std::string cause = "shakes nothing, because drive.frequency is 0";
      is_given(Key::frequency) ? place_of(root, key).warn(cause) : place_of(root, key).doubt(cause);
    } else if (root && !is_given(Key::frequency)) {
      place_of(root, key).doubt(
          "is constant, because there is no drive.frequency; if you mean that, set it to 0");
    }
  }
  const auto follows_frequency = [&](const Quantity& each) {
    return each.key != Key::frequency &&
           run.follows(each.key, [](Key key) { return key == Key::frequency; });
  };
  for (std::size_t i = 0; i < run.case_count(); ++i) {
    const double half_period = pi / ranges.most[Key::frequency];
    if (run.integrator_of(i).dt > half_period && half_period > 0 && run.forces({i}).is_driven())
      integrator_field(root, run, i)["dt"].doubt(fmt::format(
          "would step over the drive; it must be well below half its period, which is {:.3g} s",
          half_period));
  }
  if (ranges.most[Key::frequency] > 0 && !run.forces().is_driven() &&
      std::ranges::none_of(amplitude_keys, is_given) &&
      std::ranges::none_of(quantities, follows_frequency))
    place_of(root, Key::frequency)
        .doubt("drives nothing; also set shake_x, shake_y, torque1 or torque2");
}

Field setting_of(const Field& root, const Quantity& each) {
  return root[section_of(each.key)][std::string(each.name)];
}

/// A run without text has set whatever is not at its default.
bool is_set(const Field& root, const Run& run, Key key) {
  return root ? static_cast<bool>(setting_of(root, quantity(key))) : run.base[key] != Setup()[key];
}

void doubt_swept_center(const Field& root, const Field& measure, const Axis& axis, const Run& run) {
  const Quantity& swept = quantity(axis.key);
  if (swept.group == Group::own) return;
  const Field setting = setting_of(root, swept);
  if (is_set(root, run, axis.key)) return;
  if (swept.group == Group::rigid) {
    measure.refuse(
        fmt::format("compares with the pendulum before the sweep, which has no {}; set {}",
                    swept.name, setting.path()));
  }
  const double center = run.base[axis.key];
  const auto [least, most] = std::ranges::minmax(axis.values);
  const bool is_window = axis.form == Axis::Form::window;
  if (is_window ? center == axis.first : least <= center && center <= most) return;
  measure.doubt(
      fmt::format("compares with {} = {}, its default, and not with {}; set {}", swept.name, center,
                  is_window ? "the sweep's center" : "a point of the sweep", setting.path()));
}

/// A twin is its start with the changes added, so that it has the same bits however that start was
/// written.
void doubt_broken_ties(const Field& field, const Offsets& offsets, const Run& run) {
  const auto is_changed = [&](Key key) {
    return std::ranges::count(offsets, key, &Offset::key) > 0;
  };
  Names left;
  for (const Quantity& each : quantities) {
    if (!is_changed(each.key) && !run.form_of(0).solves(each.key) &&
        run.follows(each.key, is_changed))
      left.emplace_back(each.name);
  }
  if (!left.empty())
    field.doubt(
        fmt::format("does not change {}, because a twin follows no formula; give that its own "
                    "offset, which may be 0",
                    alternatives(left, "or")));
}

/// Of each case, the cells at both ends and in the middle of the axes and the table.
std::vector<Setup> sample_starts(const Run& run) {
  std::vector<Setup> samples;
  for (std::size_t i = 0; i < run.case_count(); ++i) {
    for (std::size_t halves = 0; halves <= 2; ++halves) {
      Setup& sample = samples.emplace_back(run.center(i));
      for (const Axis& axis : run.axes)
        sample[axis.key] = axis.values[(axis.values.size() - 1) * halves / 2];
      if (run.table) run.table.apply((run.table.rows - 1) * halves / 2, sample);
      apply_ties(in_order(run.ties_of(i)), sample);
      if (run.form.is_off_section(sample.start)) samples.pop_back();
    }
  }
  return samples;
}

void doubt_request(const Field& root, const Request& request, const Run& run) {
  const Measure& measure = *request.measure;
  const Field field = root["measure"][measure.name];
  for (const auto& [name, value] : request.options) {
    if (const auto* offsets = std::get_if<Offsets>(&value); offsets != nullptr && field[name])
      doubt_broken_ties(field[name], *offsets, run);
  }
  if (measure.uses_center(request)) {
    const auto has = [&](Key key) { return is_set(root, run, key); };
    if (run.table && !root["start"] && std::ranges::none_of(start_keys, has))
      field.doubt("would compare with hanging rest; set start to what it should compare with");
    for (const Axis& axis : run.axes) doubt_swept_center(root, field, axis, run);
  }
  if (measure.needed_duration != nullptr) {
    Request free = request;
    free.duration = 0;
    const double needed = completed(free, 0, run).duration;
    if (request.duration < needed * (1 - 1e-9))
      (field["duration"] ? field : root)["duration"].warn(
          fmt::format("is less than the {:.6g} s that {} needs, so its last points may be NaN; it "
                      "needs no duration",
                      needed, measure.name));
  }
  for (const Setup& sample :
       measure.caution == nullptr ? std::vector<Setup>() : sample_starts(run)) {
    if (const std::string words = measure.caution(request, sample); !words.empty())
      return field.warn(words);
  }
}

void note_unused_keys(const Field& root, const Run& run) {
  for (const Key key : run.table.keys) {
    if ((!root || root["starts"]) && !run.uses_center() && run.base[key] != Setup()[key])
      setting_of(root, quantity(key)).note_unused("the listed starts set it");
  }
  if (!run.uses_start() && run.form.section)
    root["section"].note_unused("no measure follows its starts with these options");
  if (!run.uses_start() &&
      std::ranges::any_of(start_keys, [&](Key key) { return run.base[key] != 0; }))
    root["start"].note_unused("no measure follows it with these options");
  const auto takes_duration = [&](const Request& request) {
    return request.duration > 0 && request.times.empty() &&
           !root["measure"][request.measure->name]["duration"];
  };
  if (!root["duration"] || std::ranges::any_of(run.requests, takes_duration)) return;
  const Request& first = run.requests[0];
  root["duration"].note_unused(!run.uses_start()
                                   ? "no start is followed"
                                   : fmt::format("every measure has its own; change measure.{}.{}",
                                                 first.measure->name,
                                                 first.times.empty() ? "duration" : "times"));
}

}  // namespace

void doubt_omissions(const Field& root, const Run& run) {
  doubt_drive(root, run);
  for (const Request& request : run.requests) doubt_request(root, request, run);
  note_unused_keys(root, run);
}

}  // namespace dpchaos::detail
