#pragma once

#include <algorithm>
#include <vector>

#include "model/quantities.hpp"

namespace dpchaos::detail {

/// Starts that are given one by one: a row for each, and a column for each key that they set.
struct StartTable {
  std::vector<Key> keys;
  std::size_t rows = 0;
  /// Row by row. A stored config lacks those of a long table, and then this is empty.
  std::vector<double> values{};
  bool has_degrees = false;  ///< Whether its file had.

  /// Of whole states.
  static StartTable of(const std::vector<State>& starts) {
    StartTable table{{start_keys.begin(), start_keys.end()}, starts.size()};
    for (const auto& [theta1, theta2, omega1, omega2] : starts)
      table.values.insert(table.values.end(), {theta1, theta2, omega1, omega2});
    return table;
  }

  explicit operator bool() const { return rows > 0; }
  [[nodiscard]] bool sets(Key key) const { return std::ranges::count(keys, key) > 0; }
  [[nodiscard]] bool is_of_states() const { return std::ranges::equal(keys, start_keys); }

  void apply(std::size_t row, Setup& setup) const {
    for (std::size_t i = 0; i < keys.size(); ++i) setup[keys[i]] = values[row * keys.size() + i];
  }
};

}  // namespace dpchaos::detail
