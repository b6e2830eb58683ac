#include "text/text.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <boost/locale/encoding_utf.hpp>
#include <cctype>

namespace dpchaos::detail {
namespace {

/// The insertions, deletions, changes and swaps of neighbours that turn a into b.
std::size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector cost(a.size() + 1, std::vector<std::size_t>(b.size() + 1));
  for (std::size_t i = 0; i <= a.size(); ++i) {
    for (std::size_t j = 0; j <= b.size(); ++j) {
      std::size_t& best = cost[i][j] = i + j;
      if (i == 0 || j == 0) continue;
      best = std::min({cost[i - 1][j] + 1, cost[i][j - 1] + 1,
                       cost[i - 1][j - 1] + (a[i - 1] == b[j - 1] ? 0 : 1)});
      if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1]) {
        best = std::min(best, cost[i - 2][j - 2] + 1);
      }
    }
  }
  return cost[a.size()][b.size()];
}

}  // namespace

std::string in_quotes(std::string_view text) {
  constexpr std::size_t longest = 60;
  return fmt::format("{:?}{}", text.substr(0, longest), text.size() > longest ? "..." : "");
}

std::u32string letters_of(std::string_view text) {
  return boost::locale::conv::utf_to_utf<char32_t>(text.data(), text.data() + text.size());
}

bool is_utf8(std::string_view text) {
  return boost::locale::conv::utf_to_utf<char>(text.data(), text.data() + text.size()) == text;
}

std::string lower_case(std::string text) {
  for (char& c : text) c = static_cast<char>(std::tolower(static_cast<unsigned char>(c)));
  return text;
}

std::string with_spaces(std::string name) {
  std::ranges::replace(name, '_', ' ');
  return name;
}

std::string alternatives(const Names& names, std::string_view last) {
  if (names.size() < 2) return names.empty() ? "" : names[0];
  return fmt::format("{} {} {}", fmt::join(names.begin(), names.end() - 1, ", "), last,
                     names.back());
}

std::string suggestion(const std::string& word, const Names& names) {
  if (names.empty()) return "there is none to choose from";
  const std::string typed = lower_case(word.substr(0, 60));
  const auto distance = [&](const std::string& name) {
    return edit_distance(typed, lower_case(name));
  };
  const std::string& nearest = *std::ranges::min_element(names, {}, distance);
  if (distance(nearest) <= (nearest.size() + 1) / 3) return "did you mean " + nearest + "?";
  return "choose from " + alternatives(names);
}

std::string grouped(double count) {
  if (count >= 1e15) return fmt::format("{:.3g}", count);
  return fmt::format("{}", fmt::group_digits(static_cast<std::uint64_t>(count)));
}

std::string counted(double count, std::string_view noun) {
  return fmt::format("{} {}{}", grouped(count), noun, count == 1 ? "" : "s");
}

std::string rough_duration(double seconds) {
  if (seconds < 0.095) return fmt::format("{:.2f} s", std::max(seconds, 0.01));
  if (seconds < 10) return fmt::format("{:.1f} s", seconds);
  if (seconds < 120) return fmt::format("{:.0f} s", seconds);
  if (seconds < 7200) return fmt::format("{:.0f} min", seconds / 60);
  if (seconds < 172800) return fmt::format("{:.1f} h", seconds / 3600);
  return fmt::format("{:.0f} days", seconds / 86400);
}

std::string rough_size(double bytes) {
  constexpr std::array units{"kB", "MB", "GB", "TB", "PB"};
  std::size_t unit = 0;
  for (bytes /= 1000; bytes >= 999.5 && unit + 1 < units.size(); bytes /= 1000) ++unit;
  return fmt::format("{:.3g} {}", bytes, units[unit]);
}

std::string part_of_all(std::size_t done, std::size_t all, std::string_view noun) {
  return fmt::format("{} of {} ({}%)", grouped(static_cast<double>(done)),
                     counted(static_cast<double>(all), noun), all == 0 ? 100 : 100 * done / all);
}

std::string aligned(const std::vector<Names>& rows) {
  // fmt pads by displayed width, and an empty pad reveals that width.
  const auto width_of = [](const std::string& cell) {
    const std::size_t room = 2 * cell.size();
    return room - (fmt::formatted_size("{:{}}", cell, room) - cell.size());
  };
  std::vector<std::size_t> widths;
  for (const Names& row : rows) {
    widths.resize(std::max(widths.size(), row.size()));
    for (std::size_t i = 0; i + 1 < row.size(); ++i)
      widths[i] = std::max(widths[i], width_of(row[i]));
  }
  std::string text;
  for (const Names& row : rows) {
    std::string line;
    for (std::size_t i = 0; i < row.size(); ++i)
      line += fmt::format("{:{}}", row[i], widths[i] + 2);
    text += line.substr(0, line.find_last_not_of(' ') + 1) + "\n";
  }
  return text;
}

}  // namespace dpchaos::detail
