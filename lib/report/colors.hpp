#pragma once

#include <array>
#include <cstdint>

#include "kernel/variable.hpp"
#include "report/distribution.hpp"
#include "text/text.hpp"

namespace dpchaos::detail {

/// Red, green and blue in linear light, where averaging is what the eye does from afar.
struct Color {
  std::array<float, 3> light{};

  static Color from_srgb(std::uint32_t hex);
  [[nodiscard]] std::array<std::uint8_t, 3> srgb() const;
};

/// A perceptually even scale.
class ColorMap {
 public:
  static Names names();
  explicit ColorMap(const std::string& name);

  /// Positions outside 0 to 1 take the colour of the nearer end.
  [[nodiscard]] const Color& at(double position) const;

 private:
  std::vector<Color> steps_;
};

/// Adds the values that the variable's scale can show.
void add_shown(Distribution& all, std::span<const double> values, const Variable& variable);

/// The values at the ends of a colour scale. It leaves out the extreme half per cent at each end.
std::pair<double, double> color_range(Distribution& values, const Variable& variable);

/// The colour for a code's meaning. "impossible", "none_in_time", "untrusted" and "failed" have
/// their own, which no colour map comes near; any other gets the `index`th of a palette for
/// colour-blind readers.
Color code_color(const std::string& meaning, std::size_t index);

}  // namespace dpchaos::detail
