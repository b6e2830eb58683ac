// The axes and variables of a result, and their order.
#pragma once

#include "kernel/table.hpp"
#include "sweep/box.hpp"
#include "sweep/run.hpp"

namespace dpchaos::detail {

/// The name under which a number of each start is stored.
inline std::string drawn_name(const Quantity& drawn) {
  return (drawn.is_of_start() ? "initial_" : "drawn_") + std::string(drawn.name);
}

Variable start_energy_variable();
Variable on_section_variable();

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
  /// For each request, what it writes.
  std::vector<std::shared_ptr<const Outputs>> outputs;
  /// For each request, where its variables begin.
  std::vector<std::size_t> first_column;
  /// The numbers of the start that are stored, because they were drawn or listed.
  std::vector<std::pair<Key, Output>> drawn;
  Output start_energy, on_section;
  HealthOutputs health;
  /// Computed from the variables once all members are there.
  std::vector<Statistics> statistics;
  bool symmetric = true;

  /// The variables of the table, and then those of the statistics.
  [[nodiscard]] std::vector<Variable> all_variables() const;

  /// Drops the other variables, and whatever refers to them. The handles are then of no use.
  void keep_only(const std::vector<std::string>& names);

  [[nodiscard]] Index start_shape() const;
  /// Of the values that a variable has for each start.
  [[nodiscard]] Index own_shape(const Variable& variable) const;
  [[nodiscard]] std::size_t width(const Variable& variable) const {
    return product(own_shape(variable));
  }
  [[nodiscard]] std::size_t values_per_start() const;
  [[nodiscard]] std::size_t bytes_per_start() const;
  [[nodiscard]] double stored_bytes() const;
};

}  // namespace dpchaos::detail
