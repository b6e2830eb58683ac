// The steps from a YAML tree to a run. They refuse what cannot be read; rules.hpp judges the rest.
#pragma once

#include "config/config.hpp"
#include "config/rules.hpp"

namespace dpchaos::detail {

/// Changes the tree as `--set a.b=value` asks.
void apply_override(YamlNode& root, const std::string& assignment);
/// Turns `measure: Flip` and `measure: [flip]` into `measure: {flip: }`.
void spell_out_measures(YamlNode& root);

/// The quantity that a field's key names, or null. Refuses one that the shape does not have.
const Quantity* quantity_of(const Field& field, Shape shape);
/// A section whose keys are the settable ones.
Offsets read_offsets(const Field& section, Shape shape, Sign sign);
/// The names that formulas may use, by key. It also refuses a bad name for an axis.
Names formula_names(const Field& root, const Origin& origin, const Run& run);

/// `pendulum`, `drive`, `start`, `cases` and `ensemble`, and through them the next two.
void read_starts(const Field& root, const Origin& origin, Config& config);
void read_axes(const Field& root, const Names& names, Run& run);
void read_listed_starts(const Field& root, const Origin& origin, Config& config);
/// Every key of a measure but the others.
Questions read_questions(const Field& field, const Names& other_keys, const Run& run);
/// `measure`, `duration`, the integrators and `verify`.
void read_measuring(const Field& root, Run& run);

/// Remarks on numbers that were probably meant as degrees.
void doubt_likely_degrees(const Field& root, const Run& run);

}  // namespace dpchaos::detail
