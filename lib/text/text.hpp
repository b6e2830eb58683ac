// Wording that messages and summaries share.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace dpchaos::detail {

using Names = std::vector<std::string>;

/// A user's text in quotes, on one line, and cut if it is long.
std::string in_quotes(std::string_view text);

std::string lower_case(std::string text);

/// The code points of UTF-8. What is not valid is left out.
std::u32string letters_of(std::string_view text);
bool is_utf8(std::string_view text);

/// In place of its underscores.
std::string with_spaces(std::string name);

/// "a, b or c".
std::string alternatives(const Names& names, std::string_view last = "or");

/// "did you mean X?" if one of `names` is close to `word`, and otherwise the list of them.
std::string suggestion(const std::string& word, const Names& names);

/// "1,048,576".
std::string grouped(double count);

/// "1 start" or "1,024 starts".
std::string counted(double count, std::string_view noun);

/// "12 of 48 tiles (25%)".
std::string part_of_all(std::size_t done, std::size_t all, std::string_view noun);

/// Rows of cells as lines with aligned columns.
std::string aligned(const std::vector<Names>& rows);

/// "0.3 s", "12 min" or "3.5 h".
std::string rough_duration(double seconds);

/// "12 kB" or "1.5 GB".
std::string rough_size(double bytes);

}  // namespace dpchaos::detail
