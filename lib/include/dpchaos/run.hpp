// Running a config from a program, and reading results.
#pragma once

#include <cstddef>
#include <filesystem>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "dpchaos/errors.hpp"
#include "dpchaos/orbit.hpp"

namespace dpchaos::detail {
class StoredResult;
}

#pragma GCC visibility push(default)
namespace dpchaos {

/// A variable of a result, or the values along one of its axes.
struct Array {
  std::vector<std::string> axes;
  std::vector<std::size_t> shape;
  std::vector<double> values;  ///< The last axis runs fastest.
  std::string units;
};

/// A config as a program builds it. The members mean what the keys of a YAML config do, in SI
/// units.
struct RunConfig {
  struct Axis {
    std::string key;  ///< A number of the pendulum, the drive or the start, such as "m2".
    std::vector<double> values;
  };
  using Offsets = std::map<std::string, double>;
  /// For the measure `observe`, such as {"most", "abs(theta2)"}.
  struct Question {
    std::string kind, formula;
  };
  using Value = std::variant<bool, int, double, std::string, std::vector<double>,
                             std::vector<std::string>, Offsets, Question>;
  struct Measure {
    std::string name;
    std::map<std::string, Value> options{};
  };
  struct Ensemble {
    std::size_t count = 0;
    std::uint64_t seed = 0;
    Offsets spread{};
    bool uniform = false;
    std::optional<double> energy{};
    bool independent = false;
  };
  struct Section {
    double energy = 0;
    int arm = 1;
    double at = 0;
    bool backward = false;
  };
  /// `automatic` is `strict` for the Taylor methods, and `no` for the RK4s.
  enum class Verify { no, yes, refine, strict, automatic };

  Pendulum pendulum{};
  Drive drive{};
  State start{};
  std::vector<State> starts{};
  std::vector<Axis> sweep{};
  Ensemble ensemble{};
  OrbitOptions integrator{};
  double duration = 0;
  std::vector<Measure> measures{};
  Verify verify = Verify::automatic;
  std::optional<Section> section{};
};

/// The values of `{from, to, count}` in a config: evenly spaced, with both ends.
std::vector<double> evenly(double from, double to, std::size_t count);

/// A result, in a file or in memory. HDF5 is not thread-safe, so use files from one thread at a
/// time.
class Result {
 public:
  /// Throws InputError if the file is not a whole result.
  explicit Result(const std::filesystem::path& path);
  /// For the library's own use.
  explicit Result(std::shared_ptr<const detail::StoredResult> stored)
      : stored_(std::move(stored)) {}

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
  std::shared_ptr<const detail::StoredResult> stored_;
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

/// The same two for a config without YAML, to which `RunOptions::overrides` do not apply.
Result run(const RunConfig& config, const RunOptions& options = {});
Result run(const RunConfig& config, const std::filesystem::path& output,
           const RunOptions& options = {});

}  // namespace dpchaos
#pragma GCC visibility pop
