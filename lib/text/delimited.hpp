// Rows of cells, as spreadsheets and scripts save them.
#pragma once

#include "text/text.hpp"

namespace dpchaos::detail {

class DelimitedText {
 public:
  /// The separator ' ' stands for any run of spaces and tabs, and '\n' for a single column.
  DelimitedText(std::string_view text, char separator, std::size_t first_line = 1)
      : rest_(text), separator_(separator), next_line_(first_line) {}

  /// Reads the next row, without its quotes and outer spaces. False at the end. Throws
  /// std::invalid_argument if a quote is never closed.
  bool read_row(Names& cells);

  /// Where that row began, counted from 1.
  [[nodiscard]] std::size_t line() const { return line_; }
  /// The text after that row.
  [[nodiscard]] std::string_view rest() const { return rest_; }

 private:
  void skip_blanks();
  void read_quoted(std::string& cell);

  std::string_view rest_;
  char separator_;
  std::size_t next_line_;
  std::size_t line_ = 0;
};

/// Without spaces, tabs or no-break spaces at either end.
std::string_view trimmed(std::string_view text);

}  // namespace dpchaos::detail
