#include "report/colors.hpp"

#include <algorithm>
#include <boost/algorithm/string.hpp>
#include <cmath>

#include "dpchaos/errors.hpp"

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

std::uint32_t read_color(std::string text) {
  boost::trim(text);
  if ((text.size() != 4 && text.size() != 7) || text[0] != '#' ||
      text.find_first_not_of("0123456789abcdefABCDEF", 1) != std::string::npos)
    throw InputError("a colour is written as in #f80 or #ff8800, got " + in_quotes(text));
  if (text.size() == 4) text = {'#', text[1], text[1], text[2], text[2], text[3], text[3]};
  return static_cast<std::uint32_t>(std::stoul(text.substr(1), nullptr, 16));
}

ColorMap through(std::span<const std::uint32_t> stops) {
  ColorMap steps;
  const std::size_t between = std::max<std::size_t>(512 / (stops.size() - 1), 1);
  for (std::size_t stop = 0; stop + 1 < stops.size(); ++stop) {
    for (std::size_t step = 0; step < between; ++step) {
      const double along = static_cast<double>(step) / static_cast<double>(between);
      const auto mix = [&](std::size_t i) {
        return to_light(std::lerp(channel(stops[stop], i), channel(stops[stop + 1], i), along));
      };
      steps.push_back({{mix(0), mix(1), mix(2)}});
    }
  }
  steps.back() = Color::from_srgb(stops.back());
  return steps;
}

/// By the matrices of Bjorn Ottosson's Oklab, in which equal steps look about equal.
Color from_oklab(double lightness, double a, double b) {
  const auto cube = [](double x) { return x * x * x; };
  const double l = cube(lightness + 0.3963377774 * a + 0.2158037573 * b);
  const double m = cube(lightness - 0.1055613458 * a - 0.0638541728 * b);
  const double s = cube(lightness - 0.0894841775 * a - 1.2914855480 * b);
  const auto shown = [](double light) { return static_cast<float>(std::clamp(light, 0.0, 1.0)); };
  return {{shown(4.0767416621 * l - 3.3077115913 * m + 0.2309699292 * s),
           shown(-1.2684380046 * l + 2.6097574011 * m - 0.3413193965 * s),
           shown(-0.0041960863 * l - 0.7034186147 * m + 1.7076147010 * s)}};
}

std::string without_reversal(const std::string& name) {
  const std::string lower = lower_case(name);
  return lower.substr(0, lower.size() - (lower.ends_with("_r") ? 2 : 0));
}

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

bool is_own_color_map(const std::string& colors) {
  const std::string name = without_reversal(colors);
  return name.find('#') != std::string::npos || name == "heyl" ||
         std::ranges::count(maps, name, &Stops::name) > 0;
}

ColorMap color_map(const std::string& colors) {
  if (!is_own_color_map(colors)) {
    throw InputError("there is no colour map " + in_quotes(colors) +
                     "; choose magma, inferno, plasma, viridis or heyl, any of them with _r, "
                     "angles, or a list such as '#001,#f80,#fff'");
  }
  const std::string name = without_reversal(colors);
  ColorMap steps;
  if (name == "heyl") {
    for (const std::uint32_t band : {0x2ca02c, 0xd62728, 0x8e44ad, 0x1f5fd6, 0xffffff})
      steps.push_back(Color::from_srgb(band));
  } else if (const auto map = std::ranges::find(maps, name, &Stops::name); map != maps.end()) {
    steps = through(map->srgb);
  } else {
    Names words;
    boost::split(words, name, boost::is_any_of(","));
    std::vector<std::uint32_t> stops;
    for (const std::string& word : words) stops.push_back(read_color(word));
    if (stops.size() < 2)
      throw InputError("a list of colours needs at least two, as in '#000,#fff'");
    steps = through(stops);
  }
  if (name.size() < colors.size()) std::ranges::reverse(steps);
  return steps;
}

std::vector<Color> Torus::colors() {
  std::array<std::array<double, 2>, steps> circle{};
  for (std::size_t i = 0; i < steps; ++i) {
    const double angle = 2 * pi * static_cast<double>(i) / steps;
    circle[i] = {std::cos(angle), std::sin(angle)};
  }
  std::vector<Color> all;
  for (const auto& [cos2, sin2] : circle) {
    const double lightness = 0.62 - 0.24 * cos2;
    const double chroma = 0.125 + 0.055 * sin2;
    for (const auto& [cos1, sin1] : circle)
      all.push_back(from_oklab(lightness, chroma * sin1, -chroma * cos1));
  }
  return all;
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
  if (meaning == "unstable") return Color::from_srgb(0xc4ccd4);
  if (meaning == "none_in_time" || meaning == "none_found" || meaning == "not_settled")
    return Color::from_srgb(0xffffff);
  if (meaning == "off_section") return Color::from_srgb(0xdfe3e8);
  if (meaning == "masked") return Color::from_srgb(0xd7e3d0);
  if (meaning == "untrusted" || meaning == "unresolved") return Color::from_srgb(0x8d99a6);
  if (meaning == "balanced") return Color::from_srgb(0x2e9e6b);
  if (meaning == "failed") return Color::from_srgb(0x00e5ff);
  if (meaning == "value_only_in_A") return Color::from_srgb(0x008a3c);
  if (meaning == "value_only_in_B") return Color::from_srgb(0x8ee000);
  if (meaning == "no_value_in_either") return Color::from_srgb(0x808080);
  // A neutral grey, the palette of Okabe and Ito, and then some of Paul Tol's muted one.
  constexpr std::array<std::uint32_t, 12> palette{0xbbbbbb, 0x0072b2, 0xe69f00, 0x009e73,
                                                  0xcc79a7, 0x56b4e9, 0xd55e00, 0xf0e442,
                                                  0x332288, 0x882255, 0x999933, 0x000000};
  return Color::from_srgb(palette[index % palette.size()]);
}

std::map<std::string, Color> read_code_colors(const Names& choices, Names meanings) {
  meanings.insert(meanings.end(),
                  {"none_in_time", "failed", "off_section", "masked", "untrusted", "unresolved"});
  std::ranges::sort(meanings);
  meanings.erase(std::unique(meanings.begin(), meanings.end()), meanings.end());
  std::map<std::string, Color> colors;
  for (const std::string& choice : choices) {
    const std::size_t equals = choice.find('=');
    if (equals == std::string::npos)
      throw InputError("a code's colour is written as in impossible=#000, got " +
                       in_quotes(choice));
    const std::string meaning =
        boost::replace_all_copy(boost::trim_copy(choice.substr(0, equals)), " ", "_");
    if (std::ranges::count(meanings, meaning) == 0)
      throw InputError("there is no code " + in_quotes(meaning) + "; " +
                       suggestion(meaning, meanings));
    colors[meaning] = Color::from_srgb(read_color(choice.substr(equals + 1)));
  }
  return colors;
}

}  // namespace dpchaos::detail
