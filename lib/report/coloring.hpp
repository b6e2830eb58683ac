// Which colour each cell of a map gets, in an image, a film or the window.
#pragma once

#include <optional>

#include "report/colors.hpp"
#include "report/fates.hpp"
#include "sweep/run.hpp"

namespace dpchaos::detail {

struct ImageOptions {
  std::string variable{};  ///< Empty for the first.
  std::string colors = "magma";
  /// The values at the two ends, as they were typed; empty to choose from the data.
  Names color_range{};
  Names slices{};
  std::size_t downsample = 1;
  bool mark_untrusted = false;
  Names code_colors{};  ///< Each as in "impossible=#000".
};

/// The ends of the five bands of "heyl", on a log scale. Throws InputError if there are none.
std::pair<double, double> band_range(const Run& run, const std::string& units);

/// Gives each value a place in a palette.
class Coloring {
 public:
  enum class Kind { scale, bands, codes, angles };

  /// Throws InputError for options that do not suit these variables.
  Coloring(const Run& run, const std::vector<Variable>& variables, const ImageOptions& options);

  Kind kind = Kind::scale;
  Variable variable;
  std::optional<Variable> second;   ///< The other angle.
  std::optional<Variable> reason;   ///< Says why a value is NaN.
  std::optional<Variable> trusted;  ///< If what is not trusted is to be marked.
  /// The colours of the values, and then those of the fates.
  std::vector<Color> palette;
  std::size_t value_colors = 0;
  Fates fates;

  [[nodiscard]] bool needs_range() const { return kind == Kind::scale && !range_; }
  [[nodiscard]] const std::optional<std::pair<double, double>>& range() const { return range_; }
  void set_range(const std::pair<double, double>& range);

  /// `second_value` is 0 unless there is a second variable.
  [[nodiscard]] std::size_t place_of(double value, double second_value, double why,
                                     bool is_doubtful) const {
    const std::size_t fate = fates.of(value + second_value, why, is_doubtful);
    if (fate != Fates::has_value) return value_colors + fate;
    if (kind == Kind::angles)
      return Torus::step_of(second_value) * Torus::steps + Torus::step_of(value);
    return kind == Kind::codes ? static_cast<std::size_t>(value) : place_on_scale(value);
  }

  /// Words that tell how to read the colours.
  [[nodiscard]] std::string legend() const;

 private:
  void choose_variables(const std::vector<Variable>& variables, const ImageOptions& options);
  void fill_palette(const std::vector<Variable>& variables, const ImageOptions& options);
  [[nodiscard]] double warped(double value) const;
  [[nodiscard]] std::size_t place_on_scale(double value) const;

  std::string name_;
  std::optional<std::pair<double, double>> range_;
  double from_ = 0;  ///< Warped.
  double steps_per_unit_ = 0;
};

}  // namespace dpchaos::detail
