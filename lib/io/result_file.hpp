// A finished result, read in pieces so that its size does not matter.
#pragma once

#include <filesystem>
#include <memory>

#include "io/text.hpp"
#include "sweep/box.hpp"
#include "sweep/run.hpp"

namespace dpchaos::detail {

struct StoredVariable : Variable {
  std::vector<const Dimension*> axes;  ///< Its own axis, if it has one, is the last.

  [[nodiscard]] Index shape() const;
  /// A coded value as an index. A masked one comes after the codes.
  [[nodiscard]] std::size_t code_of(double value) const {
    return std::isnan(value) ? codes.size() : static_cast<std::size_t>(value);
  }
  /// The axes without the variable's own.
  [[nodiscard]] std::vector<const Dimension*> start_axes() const {
    return {axes.begin(), axes.end() - (axis.empty() ? 0 : 1)};
  }
};

/// False also for a file that cannot be read.
bool is_hdf5(const std::filesystem::path& path);

/// Every method throws InputError if the file is not a whole result that this version can read.
class ResultFile {
 public:
  explicit ResultFile(const std::filesystem::path& path);
  ~ResultFile();

  [[nodiscard]] const std::filesystem::path& path() const;
  [[nodiscard]] const std::string& config() const;
  [[nodiscard]] const Run& run() const;
  /// How the file was made, in one line.
  [[nodiscard]] std::string origin() const;

  /// Whether the file has the run's starts, all of them and in their order. If not, another program
  /// has cut, sorted or masked it, and `run` does not describe its axes.
  [[nodiscard]] bool is_as_computed() const;
  [[nodiscard]] const std::vector<Dimension>& axes() const;
  /// The first of those, over which the starts lie.
  [[nodiscard]] std::span<const Dimension> start_axes() const;

  [[nodiscard]] const std::vector<StoredVariable>& variables() const;
  [[nodiscard]] const StoredVariable& variable(const std::string& name) const;
  /// Null if the file lacks it.
  [[nodiscard]] const StoredVariable* find(const std::string& name) const;
  /// The same, for a variable that must have one value for each start.
  [[nodiscard]] const StoredVariable* find_for_each_start(const std::string& name) const;

  /// A value that has been masked is NaN, even among codes.
  [[nodiscard]] std::vector<double> read(const StoredVariable& variable, const Box& box) const;
  /// Visits the box's values in storage order, a piece at a time.
  void scan(const StoredVariable& variable, const Box& box,
            const std::function<void(const std::vector<double>&)>& visit) const;

 private:
  struct Open;
  std::unique_ptr<Open> open_;
};

}  // namespace dpchaos::detail
