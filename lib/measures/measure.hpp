// How a measure declares its options and its outputs. The config reader, the writer, the summary,
// the images and the CSV export all work from these declarations.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <numeric>
#include <span>
#include <stdexcept>
#include <string>
#include <variant>
#include <vector>

#include "model/quantities.hpp"
#include "numeric/scalar.hpp"

namespace dpchaos::detail {

/// A fault in a config, named by its key path. The config reader adds the place in the file.
class ConfigProblem : public std::runtime_error {
 public:
  ConfigProblem(std::string key_path, const std::string& cause)
      : std::runtime_error(cause), path(std::move(key_path)) {}
  std::string path;
};

/// An axis of the result.
struct Dimension {
  std::string name;
  std::string units;
  std::string long_name;
  std::vector<double> values{};
  std::vector<std::string> labels{};  ///< Instead of values, for the cases.
  bool logarithmic = false;
  bool whole_numbers = false;

  [[nodiscard]] std::size_t size() const { return labels.empty() ? values.size() : labels.size(); }
};

/// An axis of 0, 1, 2, ...
inline Dimension counting_axis(const char* name, const char* long_name, std::size_t count) {
  Dimension axis{name, "1", long_name, std::vector<double>(count), {}, false, true};
  std::iota(axis.values.begin(), axis.values.end(), 0.0);
  return axis;
}

/// Where the summary shows a variable.
enum class Role { none, detail, headline };
inline constexpr std::array<std::string_view, 3> role_names{"", "detail", "headline"};

/// An output that each start has.
struct Variable {
  std::string name;
  std::string units;
  std::string long_name;
  std::string axis{};  ///< The measure's own axis, if there is a value for each point.
  std::vector<std::string> codes{};  ///< For a coded variable, the meanings of 0, 1, ...
  bool whole_numbers = false;
  bool odd = false;  ///< Whether it changes sign when the start does.
  double when_failed = not_a_number;

  // How to show it. These are stored in the result file.
  Role role = Role::none;
  bool logarithmic = false;    ///< Whether it spans decades.
  std::string missing{};       ///< What NaN means where nothing failed.
  std::string explained_by{};  ///< A coded variable that says why a value is NaN.
};

/// Variables that sum up the members of an ensemble.
struct Statistics {
  using Members = std::vector<std::span<const double>>;
  std::vector<std::string> inputs;
  std::vector<Variable> variables;
  /// From each input's values over the members, a value for each variable.
  std::function<std::vector<double>(const Members&)> compute;
};

struct Outputs {
  std::vector<Variable> variables;
  std::vector<Dimension> axes{};
  /// Whether negating a start only negates the odd variables, so that half a map can be a copy.
  bool symmetric = false;
  std::vector<Statistics> statistics{};
};

/// Changes to the keys of `start`.
using Offsets = std::vector<Setting>;
using OptionValue = std::variant<double, std::int64_t, bool, std::string, Offsets>;

/// The default's type is the option's type.
struct Option {
  std::string name;
  OptionValue default_value;
  std::vector<std::string> choices{};  ///< For text.
  Sign sign = Sign::positive;          ///< For numbers.
  std::string units{};
};

struct Measure;

/// One measure as a config asks for it, with every option filled in.
struct Request {
  const Measure* measure = nullptr;
  double duration = 0;
  double every = 0;  ///< The time between samples of the history; 0 for no history.
  std::map<std::string, OptionValue> options;

  template <class Value>
  [[nodiscard]] const Value& option(const std::string& name) const {
    return std::get<Value>(options.at(name));
  }

  /// Samples are `every` apart from t = 0, and the last one is at the duration.
  [[nodiscard]] std::size_t sample_count() const {
    if (every == 0) return 0;
    // The slack keeps 0.3 / 0.1 from giving two samples a rounding error apart.
    return static_cast<std::size_t>(std::ceil(larger(duration / every * (1 - 1e-12), 1.0))) + 1;
  }
  [[nodiscard]] double sample_time(std::size_t index) const {
    return index + 1 < sample_count() ? static_cast<double>(index) * every : duration;
  }
  /// The same within rounding, as a person would write it: 0.3 where 3 * 0.1 is
  /// 0.30000000000000004.
  [[nodiscard]] double sample_label(std::size_t index) const {
    double scale = 1;
    for (int decimals = 0; decimals <= 22 && index + 1 < sample_count(); ++decimals, scale *= 10) {
      const double digits = std::round(every * scale);
      const double product = static_cast<double>(index) * digits;
      if (digits / scale == every && product < 0x1p53) return product / scale;
    }
    return sample_time(index);
  }
};

/// The `verify` section of a config.
struct Verify {
  bool refine = false;
  double within = 0.01;  ///< In s between two flips, and in rad between two states.
};

/// A variable on this axis is part of the history, which the plan names and may share.
inline constexpr const char* history_axis = "time";

enum class History { none, optional, always };

struct Comparison;
struct Row;

/// How a measure is checked against other runs of itself. Such a measure must also work on
/// double-double numbers. Both checks answer with a time, which is the duration if all is well.
struct Verification {
  std::vector<Variable> variables;
  /// What a kernel with `KernelSpec::bounded` writes after its own variables. It is not stored.
  std::vector<Variable> bounds;
  /// Until when the stored run agrees with a coarser one.
  double (*agreed_until)(const Comparison&) = nullptr;
  /// Until when the stored run is right, going by another run and its bounds.
  double (*proved_until)(const Comparison&) = nullptr;
  /// Fills `variables`, given the coarser run and the time until which both checks hold.
  void (*report)(const Comparison&, double trusted_until, const Row& out) = nullptr;

  explicit operator bool() const { return report != nullptr; }
};

struct Measure {
  std::string name;
  std::vector<Option> options{};
  History history = History::none;
  /// The work for one start, in plain orbits.
  double cost = 1;
  std::function<Outputs(const Request&, Shape)> outputs;
  /// Throws ConfigProblem for options that make no sense, given the largest size of each number.
  std::function<void(const Request&, const Setup& largest)> check{};
  Verification verification{};
  /// Whether each start is compared with that of its case, before any sweep or spread.
  bool (*uses_center)(const Request&) = [](const Request& /*request*/) { return false; };
};

/// Every measure, in the order of registry.hpp.
const std::vector<Measure>& measures();

/// A measure with its default options, and no history.
Request default_request(std::string_view name, double duration);

}  // namespace dpchaos::detail
