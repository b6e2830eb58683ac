// Small systems of linear equations, solved in a fixed order of operations.
#pragma once

#include <array>

#include "numeric/scalar.hpp"

namespace dpchaos::detail {

/// Each row says that its factors times the unknowns, plus its last number, give 0.
template <std::size_t Rows, std::size_t Unknowns>
using LinearSystem = std::array<std::array<double, Unknowns + 1>, Rows>;

/// Clears the first `columns` columns below the diagonal. Givens rotations do it, so the solution
/// by least squares stays the same.
template <class System>
void triangularise(System& rows, std::size_t columns) {
  for (std::size_t column = 0; column < columns; ++column) {
    auto& top = rows[column];
    for (std::size_t i = column + 1; i < rows.size(); ++i) {
      auto& row = rows[i];
      const double length = sqrt(top[column] * top[column] + row[column] * row[column]);
      if (row[column] == 0 || length == 0) continue;
      const double cos = top[column] / length;
      const double sin = row[column] / length;
      for (std::size_t j = column; j < row.size(); ++j) {
        const double above = top[j];
        top[j] = cos * above + sin * row[j];
        row[j] = cos * row[j] - sin * above;
      }
    }
  }
}

/// Finds the first `count` unknowns from triangular rows. `values` has the others, and then a 1.
template <class System, class Values>
void substitute_back(const System& rows, std::size_t count, Values& values) {
  for (std::size_t i = count; i-- > 0;) {
    double sum = 0;
    for (std::size_t j = i + 1; j < values.size(); ++j) sum -= rows[i][j] * values[j];
    values[i] = sum / rows[i][i];
  }
}

/// The unknowns that best meet the rows, and then a 1.
template <class System>
auto least_squares(System rows) {
  typename System::value_type values{};
  values.back() = 1;
  triangularise(rows, values.size() - 1);
  substitute_back(rows, values.size() - 1, values);
  return values;
}

}  // namespace dpchaos::detail
