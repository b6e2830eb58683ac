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
/// The quantity that a field's key names, or null. Refuses one that the shape does not have.
const Quantity* quantity_of(const Field& field, Shape shape);
/// The section's keys that name quantities.
std::vector<Setting> read_settings(const Field& section, Shape shape);

/// `ensemble` is read before the sweep and the cases, and checked against them afterwards.
void read_ensemble(const Field& root, Run& run);
void check_ensemble(const Field& root, const Run& run);

/// `starts`, or the array that stands for it.
void read_listed_starts(const Field& root, const Origin& origin, Run& run);
/// `pendulum`, `start`, `sweep` and `cases`, and through them the other kinds of starts.
void read_starts(const Field& root, const Origin& origin, Run& run);
/// `integrator`, and the cases' own.
void read_integrators(const Field& root, Run& run);
/// `measure` and `duration`.
void read_measures(const Field& root, Run& run);
/// Whether `start` and the measures that compare with it fit together.
void check_center(const Field& root, const Run& run);
/// `verify`. It also refuses measures that an integrator's precision does not have.
void read_verify(const Field& root, Run& run);

}  // namespace dpchaos::detail
