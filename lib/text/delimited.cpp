#include "text/delimited.hpp"

#include <algorithm>
#include <stdexcept>

namespace dpchaos::detail {

std::string_view trimmed(std::string_view text) {
  for (std::size_t size = 0; size != text.size();) {
    size = text.size();
    for (const std::string_view blank : {" ", "\t", "\u00a0"}) {
      if (text.starts_with(blank)) text.remove_prefix(blank.size());
      if (text.ends_with(blank)) text.remove_suffix(blank.size());
    }
  }
  return text;
}

void DelimitedText::skip_blanks() {
  rest_.remove_prefix(
      std::min(rest_.find_first_not_of(separator_ == '\t' ? " " : " \t"), rest_.size()));
}

void DelimitedText::read_quoted(std::string& cell) {
  // A quote inside the cell is written twice.
  for (bool first = true; rest_.starts_with('"'); first = false) {
    const std::size_t end = rest_.find('"', 1);
    if (end == std::string_view::npos)
      throw std::invalid_argument("has a quote that is never closed");
    const std::string_view part = rest_.substr(first ? 1 : 0, first ? end - 1 : end);
    next_line_ += static_cast<std::size_t>(std::ranges::count(part, '\n'));
    cell += part;
    rest_.remove_prefix(end + 1);
  }
}

bool DelimitedText::read_row(Names& cells) {
  cells.clear();
  if (rest_.empty()) return false;
  line_ = next_line_++;
  const auto ends_cell = [this](char c) {
    return c == separator_ || c == '\r' || c == '\n' || (separator_ == ' ' && c == '\t');
  };
  while (true) {
    skip_blanks();
    std::string& cell = cells.emplace_back();
    read_quoted(cell);
    const auto size =
        static_cast<std::size_t>(std::ranges::find_if(rest_, ends_cell) - rest_.begin());
    cell = std::string(trimmed(cell.append(rest_.substr(0, size))));
    const char end = size < rest_.size() ? rest_[size] : '\n';
    rest_.remove_prefix(std::min(size + 1, rest_.size()));
    if (end == '\r' && rest_.starts_with('\n')) rest_.remove_prefix(1);
    if (end == '\r' || end == '\n') return true;
  }
}

}  // namespace dpchaos::detail
