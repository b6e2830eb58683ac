// What values the keys take over a run's starts, found without visiting each of them.
#pragma once

#include "numeric/interval.hpp"
#include "sweep/run.hpp"

namespace dpchaos::detail {

/// The least and the most of each key over some starts. For a formula they may be too wide.
struct Ranges {
  Setup least;
  Setup most;

  [[nodiscard]] Interval operator[](Key key) const { return {least[key], most[key]}; }
  void set(Key key, const Interval& range) {
    least[key] = range.least;
    most[key] = range.most;
  }
};

enum class Spread { left_out, included };

/// Over all cases, axes and listed starts. A spread is included up to its reach.
Ranges ranges_of(const Run& run, Spread spread = Spread::left_out);

struct BadCell {
  std::size_t case_index = 0;
  std::size_t row = 0;  ///< Of the table.
  Setup setup;          ///< Before any spread.
  Ranges ranges;
};

/// The first cell whose ranges are not sound. `is_sound` must hold for all parts of any ranges that
/// it holds for, so that whole regions can be passed at once. Throws std::length_error if millions
/// of regions stay in doubt.
std::optional<BadCell> find_bad_cell(const Run& run, Spread spread,
                                     const std::function<bool(const Ranges&)>& is_sound);

}  // namespace dpchaos::detail
