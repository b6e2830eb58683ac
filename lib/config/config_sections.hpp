// The readers of a config's parts, in the order in which they fill a run.
#pragma once

#include "config/config.hpp"
#include "config/field.hpp"

namespace dpchaos::detail {

/// Changes the tree as `--set a.b=value` asks.
void apply_override(YamlNode& root, const std::string& assignment);
/// Turns `measure: flip` and `measure: [flip]` into `measure: {flip: }`.
void spell_out_measures(YamlNode& root);

Names keys_of(std::initializer_list<Group> groups, Names others = {});
/// Those of `start`, `pendulum` and `drive`, which a case, a table or a spread may set.
Names settable_keys(Names others = {});
/// The section that a key belongs in.
std::string section_of(Key key);
/// The quantity that a field's key names, or null. Refuses one that the shape does not have.
const Quantity* quantity_of(const Field& field, Shape shape);
/// Where the config sets a key: in its section, in the sweep or in a case.
std::vector<Field> settings_of(const Field& root, Key key);
/// The formula that sets a key in a case.
Field formula_field(const Field& root, const Run& run, std::size_t case_index, Key key);

/// A section whose keys are the settable ones.
Offsets read_offsets(const Field& section, Shape shape, Sign sign);

/// The names that formulas may use, by key. It also refuses a bad name for an axis.
Names formula_names(const Field& root, const Run& run);
/// Refuses the field if the run has too many starts so far.
void check_count(const Field& field, const Run& run);
/// `sweep`.
void read_axes(const Field& root, const Names& names, Run& run);
/// Refuses a cycle of formulas, and a start anywhere in the run that is not physical.
void check_cells(const Field& root, const Run& run);
/// A bare 120 in an angle's formula, or on an axis that it uses, was probably meant as degrees.
void doubt_likely_degrees(const Field& root, const Run& run);

/// So was the 5 in `{theta1: 120 deg, theta2: 5}`, and a width of 5 around a start in degrees.
void doubt_angles_beside_degrees(const Field& root);

/// `ensemble` is read before the sweep and the cases, and checked against them afterwards.
void read_ensemble(const Field& root, Run& run);
void check_ensemble(const Field& root, const Run& run);

/// Whether the sweep's `phase` or `frequency`, say, are names of its own, because there is no drive
/// and formulas use them.
bool borrows_drive_names(const Field& root);
/// Doubts a drive that does nothing.
void check_drive(const Field& root, const Run& run);
/// Of all starts, or 0 if a formula or a spread leaves no other bound.
double least_frequency(const Run& run);
/// Refuses a measure that counts the periods of a drive if a start has none.
void check_periods(const Field& field, const Measure& measure, const Run& run);
/// Refuses it too if there are too many.
void check_period_count(const Field& field, const Request& request, const Run& run);

/// `starts`, or the array that stands for it.
void read_listed_starts(const Field& root, const Origin& origin, Config& config);
/// `pendulum`, `drive`, `start`, `sweep` and `cases`, and through them the other kinds of starts.
void read_starts(const Field& root, const Origin& origin, Config& config);
/// `integrator`, and the cases' own.
void read_integrators(const Field& root, Run& run);
/// Refuses a measure that cannot go with the forces or the integrator of a case.
void check_obstacles(const Field& root, const Run& run);
/// `measure` and `duration`.
void read_measures(const Field& root, bool is_stored, Run& run);
/// Whether `start` and the measures that compare with it fit together.
void check_center(const Field& root, const Run& run);
/// `verify`. It also refuses measures that an integrator's precision does not have.
void read_verify(const Field& root, Run& run);

}  // namespace dpchaos::detail
