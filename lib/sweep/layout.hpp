// The axes and variables of a result, and their order.
#pragma once

#include "sweep/box.hpp"
#include "sweep/run.hpp"

namespace dpchaos::detail {

struct Layout {
  explicit Layout(const Run& run);

  /// The axes over which the starts lie: `case`, then the swept keys from last to first, then
  /// `start` and `member`.
  std::vector<Dimension> start_axes;
  /// The axes that measures add.
  std::vector<Dimension> own_axes;
  /// The columns of a Table: each measure's variables, what is recorded of the start, and its
  /// health.
  std::vector<Variable> variables;
  /// For each request, where its variables begin; and then where the last ones end.
  std::vector<std::size_t> first_column;

  /// The numbers of the start that are stored, because they were drawn or listed.
  std::vector<Key> drawn;
  /// Whether the start's energy follows them.
  bool stores_energy = false;
  /// Computed from the variables once all members are there.
  std::vector<Statistics> statistics;
  bool symmetric = true;

  /// Drops the other variables, and whatever refers to them.
  void keep_only(const std::vector<std::string>& names);

  [[nodiscard]] Index start_shape() const;
  /// The values that a variable has for each start.
  [[nodiscard]] std::size_t width(const Variable& variable) const;
  [[nodiscard]] std::size_t values_per_start() const;
  [[nodiscard]] std::size_t bytes_per_start() const;
  [[nodiscard]] double stored_bytes() const;
};

}  // namespace dpchaos::detail
