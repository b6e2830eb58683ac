#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <span>

#include "store/destination.hpp"

namespace dpchaos::detail {

/// What libpng, and so most programs, will read.
inline constexpr std::size_t longest_png_side = 1'000'000;

struct PngSource {
  std::size_t width = 0;
  std::size_t height = 0;
  /// Fills whole rows, from this one down. Several threads call it at once.
  std::function<void(std::size_t first_row, std::span<std::uint8_t> rgb)> fill;
  std::size_t rows_per_band = 64;  ///< That one call fills.
  std::function<void(double)> on_progress = [](double /*done*/) {};
};

/// Writes an 8-bit sRGB image. Its bytes do not depend on the number of threads.
void write_png(const Destination& destination, const PngSource& source);

}  // namespace dpchaos::detail
