// How a measure declares its options and its outputs. The config reader, the writer, the summary,
// the images, the figures and the CSV export all work from these declarations.
#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <stdexcept>
#include <variant>

#include "kernel/question.hpp"
#include "kernel/table.hpp"
#include "model/observables.hpp"
#include "steppers/integrator.hpp"

namespace dpchaos::detail {

/// A fault in a config, named by its key path. The config reader adds the place in the file.
class ConfigProblem : public std::runtime_error {
 public:
  ConfigProblem(std::string key_path, const std::string& cause)
      : std::runtime_error(cause), path(std::move(key_path)) {}
  std::string path;
};

/// Changes to the keys of `start`, `pendulum` and `drive`.
using Offsets = std::vector<Offset>;
using OptionValue = std::variant<double, std::int64_t, bool, std::string, Offsets,
                                 std::vector<std::string>, Questions>;
/// The option that holds Questions has no name, since each of them is a key of the measure itself.
inline constexpr const char* questions_option = "";

/// The default's type is the option's type.
struct Option {
  std::string name;
  std::string about;  ///< For `dpchaos help`.
  OptionValue default_value;
  std::vector<std::string> choices{};  ///< For text, or a list of it.
  Sign sign = Sign::positive;          ///< For numbers.
  std::string units{};
  bool is_written_if_used = false;  ///< Whether a stored config leaves out its default.
  std::string in_units_of{};  ///< An earlier option, whose formula gives the units if it is set.

  [[nodiscard]] double least_count() const { return sign == Sign::positive ? 1 : 0; }
};

inline Option time_option(bool has_both = false) {
  Option option{.name = "time",
                .about = "whether to follow the start into its future or its past",
                .default_value = std::string("forward"),
                .choices = {"forward", "backward"},
                .is_written_if_used = true};
  if (has_both) option.choices.emplace_back("both");
  return option;
}

inline Setup with_time_reversed(Setup setup) {
  setup.start.omega1 = 0 - setup.start.omega1;
  setup.start.omega2 = 0 - setup.start.omega2;
  return setup;
}

struct Measure;

/// One measure as a config asks for it, with every option filled in.
struct Request {
  const Measure* measure = nullptr;
  double duration = 0;
  double every = 0;  ///< The time between samples of the history, if they are evenly spaced.
  std::vector<double>
      times{};  ///< Otherwise their rising times, of which the last is the duration.
  std::map<std::string, OptionValue> options;

  template <class Value>
  [[nodiscard]] const Value& option(const std::string& name) const {
    return std::get<Value>(options.at(name));
  }

  /// Whether time goes "forward", "backward" or "both".
  [[nodiscard]] bool goes(std::string_view way) const {
    return way ==
           (options.contains("time") ? std::string_view(option<std::string>("time")) : "forward");
  }
  [[nodiscard]] double time_sign() const { return goes("backward") ? -1 : 1; }

  [[nodiscard]] std::size_t orbit_count() const;
  [[nodiscard]] bool takes_duration() const;

  [[nodiscard]] bool has_history() const { return every > 0 || !times.empty(); }

  /// Even samples are `every` apart from t = 0, and the last one is at the duration.
  [[nodiscard]] std::size_t sample_count() const {
    if (every == 0) return times.size();
    // The slack keeps 0.3 / 0.1 from giving two samples a rounding error apart.
    return static_cast<std::size_t>(std::ceil(larger(duration / every * (1 - 1e-12), 1.0))) + 1;
  }
  /// As a person would write it: 0.3, where 3 * 0.1 is 0.30000000000000004.
  [[nodiscard]] double sample_time(std::size_t index) const {
    if (every == 0) return times[index];
    if (index + 1 >= sample_count()) return duration;
    double scale = 1;
    for (int decimals = 0; decimals <= 22; ++decimals, scale *= 10) {
      const double digits = std::round(every * scale);
      const double product = static_cast<double>(index) * digits;
      if (digits / scale == every && product < 0x1p53) return product / scale;
    }
    return static_cast<double>(index) * every;
  }
  [[nodiscard]] std::vector<double> sample_times() const {
    std::vector<double> all(sample_count());
    for (std::size_t i = 0; i < all.size(); ++i) all[i] = sample_time(i);
    return all;
  }
};

/// The `verify` section of a config.
struct Verify {
  /// Each does what the one before does, and more: it marks, adds digits, or withholds.
  enum class Mode { no, yes, refine, strict };
  Mode taylor = Mode::strict;
  Mode rk4 = Mode::no;
  double within = 0.01;  ///< In s between two events, and in rad between two states.

  static Verify of(Mode mode) { return {mode, mode}; }
  [[nodiscard]] Mode mode_for(const Integrator& integrator) const {
    return integrator.is_adaptive() ? taylor : rk4;
  }
  bool operator==(const Verify&) const = default;
};

/// `within` as a time. It shrinks in proportion for a pendulum that is faster than one of a metre.
inline double time_within(double within, const Setup& setup) {
  return within * smaller(time_scale(setup) / time_scale(Setup()), 1.0);
}

/// What a measure's outputs may depend on, besides its own options.
struct Context {
  Shape shape = Shape::point;
  Verify::Mode verify = Verify::Mode::no;  ///< The strictest of any case.
  Forces forces{};                         ///< They cover those of every start.
  bool is_single = false;                  ///< Whether arm 2 never moves.
};

/// What one request writes. A measure derives from this, declares its variables in its
/// constructor, and keeps their handles for its kernel.
class Outputs {
 public:
  virtual ~Outputs() = default;

  std::vector<Variable> variables;
  std::vector<Dimension> axes;
  /// Whether negating a start only negates the odd variables, so that half a map can be a copy.
  bool symmetric = false;
  std::vector<Statistics> statistics;

  /// What more digits are spent on.
  enum class Aim { event, end_of_orbit, history, everything };
  /// The variables that say what is right. Only those that the measure needs are declared.
  struct Checks {
    Aim aim = Aim::end_of_orbit;
    bool runs_on = false;        ///< Whether the orbit is of any use after its bound is lost.
    bool is_memoryless = false;  ///< Whether its kernel can begin anywhere before the event.
    Output trusted{}, time_error{}, trusted_until{}, state_error{}, refined{};
  } checks;

  /// Completes `checks` from the bases of the variables, after the constructor has declared those.
  void declare_checks(const Request& request, Verify::Mode mode);
  void mark_unchecked(const Row& row) const {
    for (const Output output : {checks.trusted, checks.refined}) {
      if (output) row.set(output, 0);
    }
  }

 protected:
  Output declare(Variable variable) {
    variables.push_back(std::move(variable));
    return {variables.size() - 1};
  }
};

enum class History { none, optional, always };

struct Measure {
  std::string name;
  std::string about{};
  std::vector<Option> options{};
  History history = History::none;
  /// Roughly the work for one start, in plain orbits. It only sizes the tiles.
  double cost = 1;
  /// Throws ConfigProblem for options that make no sense, given the largest size of each number.
  void (*check)(const Request&, const Setup& largest) = nullptr;
  /// A warning about what it means for such a start, or nothing.
  std::string (*caution)(const Request&, const Setup&) = nullptr;
  /// Why it cannot go with these forces or this integrator, or nothing.
  std::string (*obstacle)(const Forces&, const Integrator&) = nullptr;
  /// Whether starts under these forces need a drive with a frequency above 0.
  bool (*counts_periods)(const Forces&) = [](const Forces& /*forces*/) { return false; };
  /// If it ends by itself, the time that it takes at the drive's least frequency.
  double (*needed_duration)(const Request&, double frequency) = nullptr;
  /// Whether it can go without a duration, because its kernel then ends each start in its own time.
  bool is_open_ended = false;
  /// If not, its values depend on the pendulum alone, and it has no duration unless it is
  /// open-ended.
  bool (*uses_start)(const Request&) = [](const Request& /*request*/) { return true; };
  /// Whether each start is compared with that of its case, before any sweep or spread.
  bool (*uses_center)(const Request&) = [](const Request& /*request*/) { return false; };
  /// Whether it follows plain orbits from the start, so that they can have a bound and a guide.
  bool is_verifiable = true;
  std::size_t orbit_count = 1;  ///< Of those, for each start and direction of time.

  // The list of measures fills this in.
  std::shared_ptr<const Outputs> (*outputs)(const Request&, const Context&) = nullptr;

  /// All that a config may give it.
  [[nodiscard]] std::vector<std::string> keys() const {
    std::vector<std::string> all{"duration"};
    if (history != History::none) all.insert(all.end(), {"every", "times"});
    for (const Option& option : options) {
      if (option.name != questions_option) all.push_back(option.name);
    }
    return all;
  }
};

inline std::size_t Request::orbit_count() const {
  return measure->orbit_count * (goes("both") ? 2 : 1);
}

inline bool Request::takes_duration() const {
  return measure->is_open_ended || measure->uses_start(*this);
}

/// For a measure that leaves the beginning of each orbit out.
inline void check_transient(const Request& request) {
  if (!(request.option<double>("transient") < request.duration * (1 - 1e-9)))
    throw ConfigProblem("transient", "must be shorter than the duration");
}

class Kernel;
struct KernelSpec;

}  // namespace dpchaos::detail
