// Running a config from a program, and reading results.
#pragma once

#include <cstddef>
#include <filesystem>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "dpchaos/errors.hpp"

#pragma GCC visibility push(default)
namespace dpchaos {

/// A variable of a result, or the values along one of its axes.
struct Array {
  std::vector<std::string> axes;
  std::vector<std::size_t> shape;
  std::vector<double> values;  ///< The last axis runs fastest.
  std::string units;
};

struct RunOptions;

/// A result, in a file or in memory. HDF5 is not thread-safe, so use files from one thread at a
/// time.
class Result {
 public:
  /// Throws InputError if the file is not a whole result.
  explicit Result(const std::filesystem::path& path);

  /// The names of the variables.
  [[nodiscard]] std::vector<std::string> names() const;
  /// Reads a variable or a numeric axis. Throws InputError for any other name.
  [[nodiscard]] Array operator[](const std::string& name) const;
  /// The names along the axis `case`.
  [[nodiscard]] std::vector<std::string> cases() const;
  /// The YAML that reproduces the result.
  [[nodiscard]] std::string config() const;
  [[nodiscard]] std::string summary() const;

 private:
  struct [[gnu::visibility("hidden")]] Contents;
  explicit Result(std::shared_ptr<const Contents> contents);
  friend Result run(const std::string& yaml, const RunOptions& options);

  std::shared_ptr<const Contents> contents_;
};

struct RunOptions {
  std::vector<std::string> overrides{};  ///< Each as for `--set`: "integrator.dt=0.001".
  std::size_t threads = 0;               ///< 0 for all cores.
  bool force = false;                    ///< As `--force`.
  /// Gets the fraction of the work that is done, about 20 times a second, on the calling thread.
  /// Returning false cancels the run.
  std::function<bool(double)> on_progress{};
  /// Gets each warning about the config or about failed starts. By default they go to stderr.
  std::function<void(const std::string&)> on_warning{};
};

/// `RunOptions::on_progress` has stopped the run.
class Cancelled : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// Computes the config in the text `yaml` on all cores, into memory. Several threads may do so at
/// once.
///
/// Throws InputError before any work for a bad config, or one whose result is larger than the
/// machine's memory. A start whose integration fails is data: see the variable `failed`.
Result run(const std::string& yaml, const RunOptions& options = {});

/// The same into the file `output`. A run that was cut off or cancelled goes on from its
/// checkpoint. It also throws InputError for a bad path, and std::runtime_error if the result
/// cannot be written.
Result run(const std::string& yaml, const std::filesystem::path& output,
           const RunOptions& options = {});

}  // namespace dpchaos
#pragma GCC visibility pop
