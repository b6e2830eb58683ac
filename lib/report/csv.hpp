#pragma once

#include <iosfwd>

#include "store/stored_result.hpp"

namespace dpchaos::detail {

/// One table of a result: a row for each point of its axes.
struct CsvTable {
  std::vector<const Dimension*> axes;
  std::vector<const StoredVariable*> columns;
  std::vector<Key> tied;  ///< The numbers that formulas make from the axes, which no result stores.
  Names left_out;         ///< The variables that were not asked for and need other rows.

  /// With no names, the table of the first variable and of all that fit its rows.
  CsvTable(const StoredResult& result, const Names& names);

  /// Numbers read back as the same doubles. Stops early if the stream fails.
  void write(const StoredResult& result, std::ostream& out, char separator,
             const std::function<void(double)>& on_progress) const;
};

}  // namespace dpchaos::detail
