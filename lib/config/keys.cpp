#include "config/keys.hpp"

namespace dpchaos::detail {

Names keys_of(std::initializer_list<Group> groups, Names others) {
  Names names;
  for (const Quantity& each : quantities) {
    if (std::ranges::count(groups, each.group) > 0) names.emplace_back(each.name);
  }
  names.insert(names.end(), others.begin(), others.end());
  return names;
}

Names settable_keys(Names others) {
  return keys_of({Group::start, Group::momentum, Group::pendulum, Group::rigid, Group::drive},
                 std::move(others));
}

std::string section_of(Key key) {
  const Group group = quantity(key).group;
  return quantity(key).is_of_start() ? "start"
         : group == Group::shell     ? "ensemble"
         : group == Group::drive     ? "drive"
                                     : "pendulum";
}

const Quantity* find_quantity(std::string_view name) {
  const auto found = std::ranges::find(quantities, name, &Quantity::name);
  return found == quantities.end() || found->group == Group::own ? nullptr : &*found;
}

std::vector<Field> settings_of(const Field& root, Key key) {
  std::vector<Field> places{root[section_of(key)], root["sweep"]};
  if (quantity(key).group == Group::shell) places.push_back(root["section"]);
  for (const Field& each : root["cases"].children()) places.push_back(each);
  std::vector<Field> found;
  for (const Field& place : places) {
    if (const Field field = place[std::string(quantity(key).name)]) found.push_back(field);
  }
  return found;
}

bool is_set_anywhere(const Field& root, const Run& run, Key key) {
  return root[section_of(key)][std::string(quantity(key).name)] || run.base[key] != Setup()[key] ||
         run.axis(key) != nullptr || find_tie(run.ties, key) != nullptr || run.table.sets(key) ||
         run.ensemble.spread_of(key) != nullptr ||
         std::ranges::any_of(run.cases, [key](const Case& each) { return each.sets(key); });
}

Field place_of(const Field& root, Key key) {
  const std::vector<Field> found = settings_of(root, key);
  return found.empty() ? root[section_of(key)][std::string(quantity(key).name)] : found[0];
}

Field formula_field(const Field& root, const Run& run, std::size_t case_index, Key key) {
  const bool is_own = !run.cases.empty() && find_tie(run.cases[case_index].ties, key) != nullptr;
  const Field section = is_own ? root["cases"][run.cases[case_index].name] : root[section_of(key)];
  return section[std::string(quantity(key).name)];
}

Field integrator_field(const Field& root, const Run& run, std::size_t case_index) {
  const bool is_own = !run.cases.empty() && run.cases[case_index].integrator;
  return (is_own ? root["cases"][run.cases[case_index].name] : root)["integrator"];
}

}  // namespace dpchaos::detail
