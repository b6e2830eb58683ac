#include "store/stored_result.hpp"

#include <fmt/format.h>

#include "dpchaos/errors.hpp"
#include "sweep/in_order.hpp"

namespace dpchaos::detail {

Index StoredVariable::shape() const {
  Index sizes;
  for (const Dimension* each : axes) sizes.push_back(each->size());
  return sizes;
}

const StoredVariable* StoredResult::find(const std::string& name) const {
  const auto found = std::ranges::find(variables(), name, &Variable::name);
  return found == variables().end() ? nullptr : &*found;
}

const StoredVariable& StoredResult::variable(const std::string& name) const {
  if (const StoredVariable* found = find(name)) return *found;
  Names names;
  for (const StoredVariable& each : variables()) names.push_back(each.name);
  throw InputError(
      fmt::format("{} has no variable {}; {}", name_, in_quotes(name), suggestion(name, names)));
}

const StoredVariable* StoredResult::find_for_each_start(const std::string& name) const {
  const StoredVariable* found = find(name);
  if (found == nullptr || found->axis.empty()) return found;
  refuse(
      fmt::format("{} has been copied along the axis {}, so the starts cannot be counted; cut that "
                  "axis with sel, and not with where",
                  name, found->axis));
}

void StoredResult::scan(const StoredVariable& variable, const Box& box,
                        const std::function<void(const std::vector<double>&)>& visit) const {
  const Tiling pieces(box, 1U << 18U);
  make_in_order(
      pieces.size(), [&](std::size_t i) { return read(variable, pieces[i]); },
      [&](std::size_t /*i*/, const std::vector<double>& values) { visit(values); });
}

void StoredResult::refuse(std::string_view cause) const {
  throw InputError(fmt::format("cannot read {}: {}", name_, cause));
}

}  // namespace dpchaos::detail
