// The border between the engine and the code that is compiled for each instruction set.
#pragma once

#include <algorithm>
#include <atomic>
#include <span>
#include <vector>

#include "measures/measure.hpp"
#include "steppers/orbits.hpp"

namespace dpchaos::detail {

/// The values of a number of starts: a column for each variable, a row for each start.
struct Table {
  struct Column {
    std::size_t width = 1;  ///< Values in each row.
    std::vector<double> values;
  };
  /// The last columns, counted from the end.
  enum HealthColumn : std::size_t { energy_error = 3, failed = 2, failure = 1 };

  std::vector<Column> columns;
  /// Rows times measures that are still to be closed. Threads share a table, but never a row.
  std::atomic<std::size_t> pending = 0;
  /// Called by the thread that closes the last row.
  std::function<void()> on_complete;

  double& health(HealthColumn column, std::size_t row) {
    return columns[columns.size() - column].values[row];
  }
};

/// Where one measure writes its values for one start. They begin as NaN.
struct Row {
  Table* table = nullptr;
  std::size_t index = 0;
  std::size_t first_column = 0;

  /// The values of the measure's variable, numbered in the order of its declaration.
  std::span<double> operator[](std::size_t variable) const {
    Table::Column& column = table->columns[first_column + variable];
    return {column.values.data() + index * column.width, column.width};
  }

  void set(std::size_t variable, double value) const { (*this)[variable][0] = value; }

  void close(const Health& health) const {
    const auto raise = [this](Table::HealthColumn column, double value) {
      double& worst = table->health(column, index);
      worst = larger(worst, value);
    };
    raise(Table::energy_error, health.energy_error);
    raise(Table::failed, health.failure == Failure::none ? 0 : 1);
    raise(Table::failure, static_cast<double>(health.failure));
    // A copy, because the call hands the table to a thread that may free it at once.
    if (--table->pending == 0) std::function(table->on_complete)();
  }
};

/// One start for one measure.
struct Job {
  Setup setup;
  const Setup* center = nullptr;  ///< The start of the case, before any sweep or spread.
  Row row;
  StateOf<double>* end = nullptr;  ///< If not null, gets the state at which the orbit was left.
  double needed_until = infinity;  ///< A bounded kernel may stop here, in s.
};

/// Two runs of one job.
struct Comparison {
  struct Attempt {
    Row row;
    StateOf<double> end;
  };
  Attempt stored;
  Attempt other;
  const Setup& setup;
  const Request& request;
  double within;
};

struct KernelSpec {
  Request request;
  std::vector<Variable> variables;
  Integrator integrator;
  bool damped = false;  ///< Whether any job may have damping.
  std::optional<Verify> verify{};
  /// Whether to bound the orbit's error. Then `variables` ends with the verification's `bounds`.
  bool bounded = false;
};

/// One measure on one block of lanes. A job's result does not depend on the other lanes.
class Kernel {
 public:
  virtual ~Kernel() = default;

  [[nodiscard]] virtual bool has_room() const = 0;
  [[nodiscard]] virtual bool busy() const = 0;
  /// Puts a job on a free lane, or closes its row at once when it needs no integration.
  virtual void start(const Job& job) = 0;
  /// Steps until a lane ends, and for a few milliseconds at most.
  virtual void advance() = 0;
  /// The shares of their duration that the running jobs have left, added up.
  [[nodiscard]] virtual double left_to_do() const = 0;

  /// Steps taken for jobs, and steps that the lanes could have taken in the same time.
  std::uint64_t useful_steps = 0;
  std::uint64_t possible_steps = 0;
};

}  // namespace dpchaos::detail
