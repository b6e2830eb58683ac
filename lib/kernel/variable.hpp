// The axes and variables of a result, as measures declare them and files describe them.
#pragma once

#include <array>
#include <functional>
#include <numeric>
#include <span>
#include <string>
#include <vector>

#include "numeric/scalar.hpp"

namespace dpchaos::detail {

/// An axis of the result.
struct Dimension {
  std::string name;
  std::string units;
  std::string long_name;
  std::vector<double> values{};
  std::vector<std::string> labels{};  ///< Instead of values, for the cases.
  bool logarithmic = false;
  bool whole_numbers = false;
  std::string key{};  ///< Of the config, if the axis is swept.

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

/// A variable on this axis is part of the history, which the layout names and may share.
inline constexpr const char* history_axis = "time";

/// The code, or the meaning of NaN, for a value that is withheld because it may be wrong.
inline constexpr const char* unresolved = "unresolved";

/// The origins of the variables that no measure makes.
inline constexpr const char* of_start = "start";
inline constexpr const char* of_integration = "integration";

/// The variable that is 0 for a start which a section's energy does not allow.
inline constexpr const char* on_section_name = "on_section";

/// What a value rests on, which decides when it is right.
enum class Basis {
  orbit,    ///< This start's orbit, up to the value's time or else to the end.
  event,    ///< That orbit up to an event, which the kernel settles.
  typical,  ///< The region that the orbit explores. Any orbit there would do, so it is never
            ///< withheld.
  start,    ///< Nothing that is integrated.
};

/// An output that each start has. Summaries, images and figures know nothing of it but this.
struct Variable {
  std::string name;
  std::string units;
  std::string long_name;
  std::string axis{};  ///< The measure's own axis, if there is a value for each point.
  std::vector<std::string> outer_axes{};  ///< Any further own axes. They come before that one.
  std::vector<std::string> codes{};       ///< For a coded variable, the meanings of 0, 1, ...
  bool whole_numbers = false;
  bool is_padded = false;  ///< Whether NaN fills the rest of its own axis, even after codes.
  bool odd = false;        ///< Whether it changes sign when the start does.
  double when_failed = not_a_number;
  Basis basis = Basis::orbit;
  /// For what is found by iteration: the residue that it may have, relative to a size of at
  /// least 1.
  double accuracy = 0;

  // How to show it. These are stored in the result file.
  Role role = Role::none;
  bool logarithmic = false;  ///< Whether it spans decades.
  bool is_main = false;      ///< Whether a figure shows it unless others are asked for.
  bool is_error = false;     ///< Whether two digits of it are enough.
  bool is_basin = false;     ///< Whether its values tell the fates of starts apart.
  bool is_circular = false;  ///< Whether it is an angle whose whole turns mean nothing.
  std::string missing{};     ///< What NaN means where nothing failed.

  // The names of other variables.
  std::string explained_by{};  ///< Its codes say why a value is NaN.
  std::string trusted_by{};    ///< Says whether a value can be believed, or until when.
  std::string error_bound{};   ///< For the time of an event, or for the state.
  std::string standard_error{};
  std::string lower_bound{};  ///< Of the 95% interval.
  std::string upper_bound{};
  std::string shown_with{};  ///< Belongs on the same axes of a figure.
  std::string stands_for{};  ///< A main variable, which this one replaces where a figure has room.

  // The layout fills these in.
  std::string key{};       ///< Of the config, if these are its drawn or listed values.
  std::string origin{};    ///< The measure's name, `of_start` or `of_integration`.
  bool is_pooled = false;  ///< Whether it sums up the members of an ensemble.
  bool has_gaps = false;   ///< Whether some starts have no value at all, not even a code.

  /// Whether a byte holds each value.
  [[nodiscard]] bool has_only_codes() const { return !codes.empty() && !is_padded && !has_gaps; }
  [[nodiscard]] bool has_only_integers() const { return whole_numbers && !has_gaps; }
  [[nodiscard]] std::vector<std::string> own_axes() const {
    std::vector<std::string> all = outer_axes;
    if (!axis.empty()) all.push_back(axis);
    return all;
  }
};

/// The members that name other variables, each with the name of its attribute in a file.
inline constexpr std::array variable_links{std::pair{"explained_by", &Variable::explained_by},
                                           std::pair{"trusted_by", &Variable::trusted_by},
                                           std::pair{"error_bound", &Variable::error_bound},
                                           std::pair{"standard_error", &Variable::standard_error},
                                           std::pair{"lower_bound", &Variable::lower_bound},
                                           std::pair{"upper_bound", &Variable::upper_bound},
                                           std::pair{"shown_with", &Variable::shown_with},
                                           std::pair{"stands_for", &Variable::stands_for}};

/// Writes a variable: its place among the columns of a row. Declaring the variable gives it.
struct Output {
  std::size_t column = SIZE_MAX;

  /// False for a variable that has not been declared.
  explicit operator bool() const { return column != SIZE_MAX; }
};

/// Variables that sum up the members of an ensemble.
struct Statistics {
  using Members = std::vector<std::span<const double>>;
  std::vector<std::string> inputs;
  std::vector<Variable> variables;
  /// From each input's values over the members, a value for each variable.
  std::function<std::vector<double>(const Members&)> compute;
};

}  // namespace dpchaos::detail
