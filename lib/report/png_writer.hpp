#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <span>

namespace dpchaos::detail {

/// What libpng, and so most programs, will read.
inline constexpr std::size_t longest_png_side = 1'000'000;

using RowFiller = std::function<void(std::size_t row, std::span<std::uint8_t> rgb)>;

/// Writes an 8-bit sRGB image. `fill` is asked for one row at a time, from the top.
void write_png(const std::filesystem::path& path, std::size_t width, std::size_t height,
               const RowFiller& fill);

}  // namespace dpchaos::detail
