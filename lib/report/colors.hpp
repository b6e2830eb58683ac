#pragma once

#include <array>
#include <cstdint>
#include <map>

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

/// Equal steps from one end of a scale to the other.
using ColorMap = std::vector<Color>;

/// Whether `color_map` would take it for a name of its own, or for a list of colours.
bool is_own_color_map(const std::string& colors);
/// From a name, a name with _r for its reverse, or a list such as "#001,#f80,#fff". Throws
/// InputError.
ColorMap color_map(const std::string& colors);

/// A colour for each pair of angles, with no seam: the hue follows the first, and the lightness and
/// the saturation follow the second. There are `steps` rows, one for each value of the second.
struct Torus {
  static constexpr std::size_t steps = 512;
  static std::vector<Color> colors();
  static std::size_t step_of(double angle) {
    return static_cast<std::size_t>(
               static_cast<std::int64_t>(angle * (steps / (2 * pi)) + (0x1p40 + 0.5))) %
           steps;
  }
};

/// Adds the values that the variable's scale can show.
void add_shown(Distribution& all, std::span<const double> values, const Variable& variable);

/// The values at the ends of a colour scale. It leaves out the extreme half per cent at each end.
std::pair<double, double> color_range(Distribution& values, const Variable& variable);

/// The colour for a code's meaning. "impossible", "none_in_time", "untrusted" and "failed" have
/// their own, which no colour map comes near; any other gets the `index`th of a palette for
/// colour-blind readers.
Color code_color(const std::string& meaning, std::size_t index);

/// Reads colours of the user's own for codes, each as in "impossible=#000". `meanings` has those of
/// the result's codes. Throws InputError.
std::map<std::string, Color> read_code_colors(const Names& choices, Names meanings);

}  // namespace dpchaos::detail
