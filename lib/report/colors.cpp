#include "report/colors.hpp"

#include <algorithm>
#include <cmath>

namespace dpchaos::detail {
namespace {

struct Stops {
  const char* name;
  std::array<std::uint32_t, 17> srgb;
};

// Even samples of the maps by Nathaniel Smith, Stefan van der Walt and Eric Firing (CC0).
constexpr std::array<Stops, 4> maps{{
    {"magma",
     {0x000004, 0x0a0822, 0x1d1147, 0x36106b, 0x51127c, 0x6a1c81, 0x832681, 0x9c2e7f, 0xb73779,
      0xd0416f, 0xe75263, 0xf56b5c, 0xfc8961, 0xfea772, 0xfec488, 0xfde2a3, 0xfcfdbf}},
    {"inferno",
     {0x000004, 0x0b0724, 0x210c4a, 0x3d0965, 0x57106e, 0x71196e, 0x8a226a, 0xa32c61, 0xbc3754,
      0xd24644, 0xe45a31, 0xf1731d, 0xf98e09, 0xfcac11, 0xf9cb35, 0xf2ea69, 0xfcffa4}},
    {"plasma",
     {0x0d0887, 0x310597, 0x4c02a1, 0x6600a7, 0x7e03a8, 0x9511a1, 0xaa2395, 0xbc3587, 0xcc4778,
      0xda5a6a, 0xe66c5c, 0xf0804e, 0xf89540, 0xfdac33, 0xfdc527, 0xf8df25, 0xf0f921}},
    {"viridis",
     {0x440154, 0x48186a, 0x472d7b, 0x424086, 0x3b528b, 0x33638d, 0x2c728e, 0x26828e, 0x21918c,
      0x1fa088, 0x28ae80, 0x3fbc73, 0x5ec962, 0x84d44b, 0xaddc30, 0xd8e219, 0xfde725}},
}};

float to_light(double srgb) {
  return static_cast<float>(srgb <= 0.04045 ? srgb / 12.92 : std::pow((srgb + 0.055) / 1.055, 2.4));
}

double channel(std::uint32_t hex, std::size_t i) { return (hex >> (16 - 8 * i) & 0xffU) / 255.0; }

}  // namespace

Color Color::from_srgb(std::uint32_t hex) {
  return {{to_light(channel(hex, 0)), to_light(channel(hex, 1)), to_light(channel(hex, 2))}};
}

std::array<std::uint8_t, 3> Color::srgb() const {
  // Fine enough that every 8-bit colour comes back as it was.
  constexpr std::size_t steps = 8192;
  static const auto table = [] {
    std::array<std::uint8_t, steps + 1> codes{};
    int code = 0;
    float next = to_light(0.5 / 255);
    for (std::size_t i = 0; i <= steps; ++i) {
      while (static_cast<float>(i) / steps > next) next = to_light((++code + 0.5) / 255);
      codes[i] = static_cast<std::uint8_t>(code);
    }
    return codes;
  }();
  const auto encode = [](float x) {
    return table[(static_cast<std::size_t>(std::min(x, 1.0F) * 2 * steps) + 1) / 2];
  };
  return {encode(light[0]), encode(light[1]), encode(light[2])};
}

Names ColorMap::names() {
  Names all;
  for (const Stops& map : maps) all.emplace_back(map.name);
  return all;
}

ColorMap::ColorMap(const std::string& name) {
  const auto& stops = std::ranges::find(maps, name, &Stops::name)->srgb;
  constexpr int between = 32;
  for (std::size_t stop = 0; stop + 1 < stops.size(); ++stop) {
    for (int step = 0; step < between; ++step) {
      const auto mix = [&](std::size_t i) {
        return to_light(
            std::lerp(channel(stops[stop], i), channel(stops[stop + 1], i), 1.0 * step / between));
      };
      steps_.push_back({{mix(0), mix(1), mix(2)}});
    }
  }
  steps_.push_back(Color::from_srgb(stops.back()));
}

const Color& ColorMap::at(double position) const {
  const double inside = position > 0 ? std::min(position, 1.0) : 0;
  return steps_[static_cast<std::size_t>(inside * static_cast<double>(steps_.size() - 1))];
}

void add_shown(Distribution& all, std::span<const double> values, const Variable& variable) {
  for (const double value : values) {
    if (std::isfinite(value) && (!variable.logarithmic || value > 0)) all.add(value);
  }
}

std::pair<double, double> color_range(Distribution& values, const Variable& variable) {
  if (values.count == 0) return {1, 10};
  // Starts next to the bound flip almost at once.
  const bool time = variable.logarithmic && variable.units == "s";
  const double low =
      larger(values.percentile(0.005), time ? values.percentile(0.5) / 50 : -infinity);
  const double high = values.percentile(0.995);
  if (low < high) return {low, high};
  return variable.logarithmic ? std::pair(low / 2, low * 2) : std::pair(low - 1, low + 1);
}

Color code_color(const std::string& meaning, std::size_t index) {
  if (meaning == "impossible") return Color::from_srgb(0x263238);
  if (meaning == "none_in_time") return Color::from_srgb(0xffffff);
  if (meaning == "masked") return Color::from_srgb(0xd7e3d0);
  if (meaning == "untrusted") return Color::from_srgb(0x8d99a6);
  if (meaning == "failed") return Color::from_srgb(0x00e5ff);
  if (meaning == "value_only_in_A") return Color::from_srgb(0x008a3c);
  if (meaning == "value_only_in_B") return Color::from_srgb(0x8ee000);
  if (meaning == "no_value_in_either") return Color::from_srgb(0x808080);
  // From the palette of Okabe and Ito, after a neutral grey.
  constexpr std::array<std::uint32_t, 5> palette{0xbbbbbb, 0x0072b2, 0xe69f00, 0x009e73, 0xcc79a7};
  return Color::from_srgb(palette[index % palette.size()]);
}

}  // namespace dpchaos::detail
