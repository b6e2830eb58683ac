// A finished result, in a file or in memory. It is read in pieces, so that its size does not
// matter.
#pragma once

#include "store/attributes.hpp"
#include "text/text.hpp"

namespace dpchaos::detail {

struct StoredVariable : Variable {
  std::vector<const Dimension*> axes;  ///< Its own axes, if it has any, come last.

  [[nodiscard]] Index shape() const;
  /// A coded value as an index. A masked one comes after the codes.
  [[nodiscard]] std::size_t code_of(double value) const {
    return std::isnan(value) ? codes.size() : static_cast<std::size_t>(value);
  }
  /// The axes without the variable's own.
  [[nodiscard]] std::vector<const Dimension*> start_axes() const {
    return {axes.begin(), axes.end() - std::ssize(own_axes())};
  }
};

/// Methods throw InputError for what the result lacks, or if it is damaged.
class StoredResult {
 public:
  StoredResult() = default;
  StoredResult(const StoredResult&) = delete;
  virtual ~StoredResult() = default;

  /// For messages: the file's path, or "the result".
  [[nodiscard]] const std::string& name() const { return name_; }
  [[nodiscard]] const Provenance& provenance() const { return provenance_; }
  [[nodiscard]] const Run& run() const { return run_; }

  /// Whether it has the run's starts, all of them and in their order. If not, another program
  /// has cut, sorted or masked it, and `run` does not describe its axes.
  [[nodiscard]] bool is_as_computed() const { return as_computed_; }
  [[nodiscard]] const std::vector<Dimension>& axes() const { return axes_; }
  /// The first of those, over which the starts lie.
  [[nodiscard]] std::span<const Dimension> start_axes() const {
    return std::span(axes_).first(start_rank_);
  }

  [[nodiscard]] const std::vector<StoredVariable>& variables() const { return variables_; }
  [[nodiscard]] const StoredVariable& variable(const std::string& name) const;
  /// Null if it lacks it.
  [[nodiscard]] const StoredVariable* find(const std::string& name) const;
  /// The same, for a variable that must have one value for each start.
  [[nodiscard]] const StoredVariable* find_for_each_start(const std::string& name) const;

  /// A value that has been masked is NaN, even among codes. Several threads may read at once.
  [[nodiscard]] virtual std::vector<double> read(const StoredVariable& variable,
                                                 const Box& box) const = 0;
  /// Visits the box's values in storage order, a piece at a time.
  void scan(const StoredVariable& variable, const Box& box,
            const std::function<void(const std::vector<double>&)>& visit) const;

 protected:
  [[noreturn]] void refuse(std::string_view cause) const;

  std::string name_ = "the result";
  Provenance provenance_;
  Run run_;
  std::vector<Dimension> axes_;  ///< Those of the starts first.
  std::size_t start_rank_ = 0;   ///< How many of those there are.
  std::vector<StoredVariable> variables_;
  bool as_computed_ = true;
};

}  // namespace dpchaos::detail
