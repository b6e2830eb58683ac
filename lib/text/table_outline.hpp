// Where the parts of a table lie in a text: titles, names of tracks, header, units and rows.
#pragma once

#include <functional>

#include "text/cells.hpp"

namespace dpchaos::detail {

/// The names that a reader looks for, which show it the header.
struct Vocabulary {
  std::function<bool(const std::string& name)> has;
  std::size_t least = 1;  ///< Of them in a line, before that counts as a header.

  [[nodiscard]] bool is_in(const Names& cells) const { return count_in(cells) >= least; }
  [[nodiscard]] std::size_t count_in(const Names& cells) const;
};

struct TableOutline {
  char separator = ',';         ///< As DelimitedText takes it.
  std::vector<Names> titles{};  ///< The lines above the header. The last may name tracks.
  Names header{};               ///< Empty if there is none.
  Names units{};                ///< A row of them below the header.
  std::size_t header_line = 0;
  std::size_t first_byte = 0;  ///< Of the rows.
  std::size_t first_line = 1;
  /// Among the first rows: the most cells in one, and the most up to its last number.
  std::size_t cells = 0;
  std::size_t numbers = 0;
};

/// It looks at the first 500 lines. The header is found by its names or, if no line has them, as
/// the last line of words above the numbers.
TableOutline outline_of(std::string_view text, const Vocabulary& vocabulary);

/// A label such as #3 is none, and nor is what a spreadsheet shows for a broken formula.
bool is_comment(const Names& cells);

/// Where spaces separate the cells, a comment sign and units are cells of their own. This joins
/// them, and drops empty cells at the end.
Names as_headings(Names cells, char separator);

/// Whether a row of words below this header gives its units.
bool is_row_of_units(const Names& cells, const Names& header);

}  // namespace dpchaos::detail
