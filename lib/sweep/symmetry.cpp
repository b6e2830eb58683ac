#include "sweep/symmetry.hpp"

#include "numeric/parity.hpp"

namespace dpchaos::detail {
namespace {

bool negates_starts(const Run& run, std::size_t case_index, const std::vector<Key>& reversed) {
  if (!run.form_of(case_index).ties().empty()) return false;
  const Setup center = run.center(case_index);
  std::map<Key, Parity> parities;
  for (const Quantity& each : quantities) {
    const Axis* axis = run.axis(each.key);
    const bool is_odd = std::ranges::count(reversed, each.key) > 0;
    parities[each.key] = axis != nullptr && axis->values.size() == 1   ? Parity(axis->values[0])
                         : axis != nullptr || run.table.sets(each.key) ? Parity(!is_odd, is_odd)
                                                                       : Parity(center[each.key]);
  }
  for (const Tie& tie : in_order(run.ties_of(case_index)))
    parities[tie.key] =
        tie.formula.evaluate([&](std::size_t name) { return parities[static_cast<Key>(name)]; });
  return std::ranges::all_of(quantities, [&](const Quantity& each) {
    return each.group == Group::own ||
           (each.group == Group::start ? parities[each.key].odd : parities[each.key].even);
  });
}

}  // namespace

std::vector<bool> reversed_axes(const Run& run) {
  if (run.ensemble || !run.forces().is_odd) return {};
  std::vector<Key> candidates;
  for (const Axis& axis : run.axes) {
    const Group group = quantity(axis.key).group;
    if ((group == Group::start || group == Group::own) && axis.values.size() > 1 &&
        axis.is_antisymmetric())
      candidates.push_back(axis.key);
  }
  for (std::size_t choice = (std::size_t{1} << candidates.size()) - 1; choice > 0; --choice) {
    std::vector<Key> chosen;
    for (std::size_t i = 0; i < candidates.size(); ++i) {
      if ((choice >> i & 1U) != 0) chosen.push_back(candidates[i]);
    }
    std::size_t proved = 0;
    while (proved < run.case_count() && negates_starts(run, proved, chosen)) ++proved;
    if (proved < run.case_count()) continue;
    std::vector<bool> reversed(run.cases.empty() ? 0 : 1, false);
    for (std::size_t i = run.axes.size(); i-- > 0;)
      reversed.push_back(std::ranges::count(chosen, run.axes[i].key) > 0);
    if (run.table) reversed.push_back(false);
    return reversed;
  }
  return {};
}

}  // namespace dpchaos::detail
