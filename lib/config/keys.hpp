// Where each number of a run stands in a config.
#pragma once

#include "config/field.hpp"
#include "sweep/run.hpp"

namespace dpchaos::detail {

Names keys_of(std::initializer_list<Group> groups, Names others = {});
/// Those of `start`, `pendulum` and `drive`, which a case, a table or a spread may set.
Names settable_keys(Names others = {});
/// The section that a key belongs in.
std::string section_of(Key key);
/// The keys that came after the first version. A stored config has them only if it uses them.
inline bool is_written_if_used(const Quantity& of) {
  return of.group == Group::drive || of.group == Group::momentum ||
         std::ranges::count(rough_keys, of.key) > 0;
}
/// Null if there is none.
const Quantity* find_quantity(std::string_view name);
/// Where the config sets a key: in its section, in the sweep or in a case.
std::vector<Field> settings_of(const Field& root, Key key);
/// Whether any part of the run gives the key a value, or a spread.
bool is_set_anywhere(const Field& root, const Run& run, Key key);
/// The first of those, or else where the key would stand.
Field place_of(const Field& root, Key key);
/// The formula that sets a key in a case.
Field formula_field(const Field& root, const Run& run, std::size_t case_index, Key key);
/// The `integrator` that a case uses.
Field integrator_field(const Field& root, const Run& run, std::size_t case_index);

}  // namespace dpchaos::detail
