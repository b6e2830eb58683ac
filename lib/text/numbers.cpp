#include "text/numbers.hpp"

#include <fmt/format.h>

#include <charconv>
#include <optional>
#include <stdexcept>

#include "numeric/scalar.hpp"
#include "text/text.hpp"

namespace dpchaos::detail {
namespace {

/// sum = product {(+|-) product}; product = [+|-] factor {(*|/) factor | pi}; factor = number | pi.
class Scanner {
 public:
  explicit Scanner(std::string_view text) : rest_(text) {}

  bool saw_pi = false;
  bool saw_operator = false;
  bool out_of_range = false;

  std::optional<double> sum() {
    std::optional<double> total = product(sign().value_or(1));
    while (total) {
      const std::optional<double> next_sign = sign();
      if (!next_sign) break;
      saw_operator = true;
      const std::optional<double> term = product(*next_sign);
      total = term ? std::optional(*total + *term) : std::nullopt;
    }
    return total;
  }

  std::string_view rest() {
    skip_spaces();
    return rest_;
  }

 private:
  bool skip(std::string_view token) {
    const bool found = rest_.starts_with(token);
    if (found) rest_.remove_prefix(token.size());
    return found;
  }

  // Text pasted from a paper has no-break spaces, the minus sign and the letter pi.
  void skip_spaces() {
    while (skip(" ") || skip("\t") || skip("\u00a0") || skip("\u202f")) {
    }
  }
  bool take(std::string_view token) {
    skip_spaces();
    return skip(token);
  }
  std::optional<double> sign() {
    if (take("-") || take("\u2212")) return -1;
    return take("+") ? std::optional(1.0) : std::nullopt;
  }
  bool take_pi() {
    const bool found = take("pi") || take("\u03c0");
    saw_pi = saw_pi || found;
    return found;
  }

  std::optional<double> factor() {
    if (take_pi()) return pi;
    if (rest_.starts_with(".inf") || rest_.starts_with(".nan")) skip(".");
    double value = 0;
    const auto [end, error] = std::from_chars(rest_.data(), rest_.data() + rest_.size(), value);
    if (error == std::errc::invalid_argument) return std::nullopt;
    out_of_range = out_of_range || error == std::errc::result_out_of_range;
    rest_.remove_prefix(static_cast<std::size_t>(end - rest_.data()));
    return value;
  }

  std::optional<double> product(double sign) {
    std::optional<double> result = factor();
    for (bool divided = false; result;) {
      // "1/2 pi" could be read in two ways, so it is not read.
      if (!divided && take_pi()) {
        *result *= pi;
        continue;
      }
      divided = take("/");
      if (!divided && !take("*")) return sign * *result;
      saw_operator = true;
      const std::optional<double> next = factor();
      if (!next) break;
      result = divided ? *result / *next : *result * *next;
    }
    return std::nullopt;
  }

  std::string_view rest_;
};

bool is_degrees(std::string_view suffix, std::string_view units) {
  const std::string_view per_second = units.substr(3);
  if (!suffix.ends_with(per_second)) return false;
  suffix.remove_suffix(per_second.size());
  return suffix == "deg" || suffix == "degrees" || suffix == "\u00b0" || suffix == "\u00ba";
}

std::string expected_form(std::string_view units) {
  if (units == "rad") return "an angle such as 1.2, 77 deg or 3*pi/4";
  if (units == "rad/s") return "an angular velocity such as 1.2 or 90 deg/s";
  return units.empty() ? "a number" : fmt::format("a number of {}", units);
}

}  // namespace

TypedNumber parse_number(std::string_view text, std::string_view units) {
  const auto refusal = [&](std::string_view cause) {
    return std::invalid_argument(fmt::format("{}, got {}", cause, in_quotes(text)));
  };
  if (text.find(',') != std::string_view::npos) {
    throw refusal("has a comma; write a decimal point and no thousands separator");
  }
  const std::string lower = lower_case(std::string(text));
  Scanner scanner(lower);
  const std::optional<double> value = scanner.sum();
  const std::string_view suffix = scanner.rest();
  const bool angular = units.starts_with("rad");
  const bool degrees = angular && !scanner.saw_pi && is_degrees(suffix, units);
  // Units keep their case: Ms is not ms.
  const bool own_units = suffix.size() == units.size() && text.ends_with(units);
  const bool known_suffix = suffix.empty() || degrees || own_units;
  if (!value || !known_suffix || (scanner.saw_pi ? !angular : scanner.saw_operator)) {
    throw refusal("must be " + expected_form(units));
  }
  if (scanner.out_of_range) throw refusal("is beyond the range of a double");
  if (!std::isfinite(*value)) throw refusal("must be finite");
  // Dividing first makes 180 deg exactly pi, which is the border of a flip.
  return {canonical(degrees ? *value / 180 * pi : *value), suffix.empty() && !scanner.saw_pi};
}

std::string yaml_number(double value) {
  std::string text = fmt::format("{}", value);
  const std::size_t exponent = text.find('e');
  if (exponent != std::string::npos && text.find('.') == std::string::npos)
    text.insert(exponent, ".0");
  return text;
}

}  // namespace dpchaos::detail
