// Where kernels put their values.
#pragma once

#include <atomic>

#include "kernel/variable.hpp"
#include "steppers/health.hpp"

namespace dpchaos::detail {

/// How the integrations of a start went. Of several measures, it keeps the worst.
struct HealthOutputs {
  Output energy_error, failed, failure;

  HealthOutputs() = default;
  /// Declares them at the end of a list.
  explicit HealthOutputs(std::vector<Variable>& variables) {
    const auto declare = [&](Variable variable) {
      variable.units = "1";
      variable.origin = of_integration;
      variables.push_back(std::move(variable));
      return Output{variables.size() - 1};
    };
    energy_error = declare({.name = "energy_error",
                            .long_name = "relative energy error at the end",
                            .role = Role::headline,
                            .logarithmic = true,
                            .is_error = true});
    failed = declare({.name = "failed",
                      .long_name = "whether an integration failed",
                      .codes = {"sound", "failed"}});
    failure = declare({.name = "failure",
                       .long_name = "why an integration failed",
                       .codes = {failure_names.begin(), failure_names.end()}});
  }
};

/// The values of a number of starts: a column for each variable, a row for each start.
struct Table {
  struct Column {
    std::size_t width = 1;  ///< Values in each row.
    std::vector<double> values;
  };

  std::vector<Column> columns;
  HealthOutputs health;
  /// Rows times measures that are still to be closed. Threads share a table, but never a row.
  std::atomic<std::size_t> pending = 0;
  /// Called by the thread that closes the last row.
  std::function<void()> on_complete;
};

/// Where one measure writes its values for one start. They begin as NaN.
struct Row {
  Table* table = nullptr;
  std::size_t index = 0;
  std::size_t first_column = 0;  ///< The measure's first among the table's.

  /// The variable's values: one, or one for each point of its own axis.
  std::span<double> operator[](Output output) const {
    Table::Column& column = table->columns[first_column + output.column];
    return {column.values.data() + index * column.width, column.width};
  }
  [[nodiscard]] double get(Output output) const { return (*this)[output][0]; }
  void set(Output output, double value) const { (*this)[output][0] = value; }

  [[nodiscard]] Health health() const {
    const Row whole{table, index};
    return {whole.get(table->health.energy_error),
            static_cast<Failure>(whole.get(table->health.failure))};
  }

  /// Ends this measure's writing.
  void close(const Health& health) const {
    const auto raise = [whole = Row{table, index}](Output output, double value) {
      whole.set(output, larger(whole.get(output), value));
    };
    raise(table->health.energy_error, health.energy_error);
    raise(table->health.failed, health.failure == Failure::none ? 0 : 1);
    raise(table->health.failure, static_cast<double>(health.failure));
    // A copy, because the call hands the table to a thread that may free it at once.
    if (--table->pending == 0) std::function(table->on_complete)();
  }
};

}  // namespace dpchaos::detail
