#include "text/numbers.hpp"

#include <fmt/format.h>

#include <fast_float/fast_float.h>
#include <algorithm>
#include <optional>
#include <stdexcept>
#include <utility>

#include "text/units.hpp"

namespace dpchaos::detail {
namespace {

constexpr std::array<std::pair<std::string_view, Operation>, 6> functions{
    {{"sqrt", Operation::sqrt},
     {"sin", Operation::sin},
     {"cos", Operation::cos},
     {"exp", Operation::exp},
     {"log", Operation::log},
     {"abs", Operation::abs}}};

bool is_digit(char c) { return c >= '0' && c <= '9'; }
bool is_in_word(char c) {
  return is_digit(c) || c == '_' || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z');
}

std::string expected_form(std::string_view units) {
  if (units == "rad") return "an angle such as 1.2, 77 deg or 3*pi/4";
  if (units == "rad/s") return "an angular velocity such as 1.2, 90 deg/s or 2 Hz";
  return units.empty() ? "a number" : fmt::format("a number of {}", units);
}

/// either = both {or both}
/// both = comparison {and comparison}
/// comparison = sum (<|>) sum | (either)
/// sum = product {(+|-) product}
/// product = signed {(*|/) signed | pi}
/// signed = (+|-) signed | atom [^ signed]
/// atom = number [deg] | pi | name | [function] (sum)
class FormulaReader {
 public:
  FormulaReader(std::string_view text, std::string_view units, const Names& names)
      : text_(text), lower_(lower_case(std::string(text))), units_(units), names_(names) {}

  TypedNumber read(bool is_condition) {
    if (text_.find(',') != std::string_view::npos)
      refuse("has a comma; write a decimal point and no thousands separator");
    is_condition ? either() : sum();
    skip_spaces();
    if (at_ < text_.size() && (text_[at_] == '<' || text_[at_] == '>'))
      refuse(is_condition ? "has two comparisons in a row; join them with and"
                          : "must be a value, not a condition");
    if (is_condition && at_ < text_.size())
      refuse("cannot be read from " + in_quotes(text_.substr(at_)));
    // Units keep their case: Ms is not ms.
    const std::string_view suffix = text_.substr(at_);
    if (lower_case(std::string(suffix)) == "hz" && units_ == "rad/s" && !result_.in_degrees) {
      if (!result_.formula.names().empty())
        refuse("has Hz after a formula of names",
               "; give the name's values in Hz, or multiply by 2 pi");
      add(Operation::constant, 2 * pi);
      add(Operation::multiply);
    } else if (const std::optional<Unit> unit = converting_unit(suffix)) {
      result_.is_converted = !unit->is_base();
      add(Operation::constant, unit->divisor);
      add(Operation::divide);
      add(Operation::constant, unit->factor);
      add(Operation::multiply);
    } else if (!suffix.empty() && (suffix != units_ || result_.in_degrees)) {
      if (!result_.formula.names().empty() && mentions_degrees(next_word()))
        refuse("has deg after a name or a bracket",
               "; give the name's values in deg, or multiply by 1 deg");
      if (const std::optional<Unit> inner = find_unit(next_word()); inner && !units_.empty()) {
        inner->base == units_
            ? refuse("has units within a formula", fmt::format("; write its numbers in {}", units_))
            : refuse();
      }
      const bool is_name =
          suffix[0] == '(' || std::ranges::count(names_, next_word()) * next_word().size() > 0;
      refuse(is_name ? "needs a * between two factors" : "");
    }
    result_.bare = result_.bare && suffix.empty();
    if (!result_.formula.names().empty()) return result_;
    if (has_foreign_degrees_) refuse();
    result_.value = canonical(result_.formula.evaluate([](std::size_t /*name*/) { return 0.0; }));
    if (!std::isfinite(result_.value)) refuse("must be finite");
    return result_;
  }

  [[noreturn]] void refuse(const std::string& cause = "", const std::string& advice = "") const {
    throw std::invalid_argument(
        fmt::format("{}, got {}{}", cause.empty() ? "must be " + expected_form(units_) : cause,
                    in_quotes(text_), advice));
  }

 private:
  /// In "1 + 20 cm" or "l1 cm", it would be unclear what the unit belongs to.
  [[nodiscard]] std::optional<Unit> converting_unit(std::string_view suffix) const {
    const std::optional<Unit> unit =
        suffix.empty() || suffix == units_ ? std::nullopt : find_unit(suffix);
    if (!unit || unit->base != units_ || !result_.bare || !result_.formula.names().empty())
      return std::nullopt;
    if (result_.formula.steps.size() > 2)
      refuse("has units after a formula",
             fmt::format("; give one number, or write it in {}", units_));
    return unit;
  }

  void add(Operation operation, double constant = 0, std::size_t name = 0) {
    result_.formula.steps.push_back({operation, constant, name});
  }

  bool skip(std::string_view token) {
    const bool found = std::string_view(lower_).substr(at_).starts_with(token);
    at_ += found ? token.size() : 0;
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
  bool take_minus() { return take("-") || take("\u2212"); }
  std::string next_word() {
    skip_spaces();
    const std::string_view rest = text_.substr(at_);
    return {rest.begin(), std::ranges::find_if_not(rest, is_in_word)};
  }
  bool take_word(std::string_view word) { return lower_case(next_word()) == word && skip(word); }
  bool take_pi() {
    const bool found = take_word("pi") || take("\u03c0");
    if (found) add(Operation::constant, pi);
    result_.bare = result_.bare && !found;
    marks_.others += found ? 1 : 0;
    return found;
  }

  /// Counts of what has been read so far. A term has whatever is counted while it is read.
  struct Marks {
    std::size_t degrees = 0;
    std::size_t others = 0;  ///< Names, pi, rad and 0, beside which no units are missing.
    bool operator==(const Marks&) const = default;
  };

  void either() {
    for (both(); take_word("or"); add(Operation::least)) both();
  }
  void both() {
    for (comparison(); take_word("and"); add(Operation::most)) comparison();
  }

  /// Whether a bracket opens here that has a comparison inside.
  bool opens_condition() {
    skip_spaces();
    int open = 0;
    for (const char c : text_.substr(at_)) {
      open += c == '(' ? 1 : c == ')' ? -1 : 0;
      if (open <= 0) break;
      if (c == '<' || c == '>') return true;
    }
    return false;
  }

  void comparison() {
    if (opens_condition()) {
      descend();
      take("(");
      either();
      if (!take(")")) refuse("has a bracket that is not closed");
      --depth_;
      return;
    }
    sum();
    const bool is_less = take("<");
    if ((!is_less && !take(">")) || take("="))
      refuse("must be a condition with < or >, such as tension2 < 0");
    sum();
    add(Operation::subtract);
    if (!is_less) add(Operation::negate);
  }

  void descend() {
    if (depth_++ > Formula::deepest)
      refuse(fmt::format("is nested more than {} deep", Formula::deepest));
  }

  void sum() {
    bool has_degrees = false;
    bool has_bare_term = false;
    const auto term = [&] {
      const Marks before = marks_;
      product();
      has_degrees |= marks_.degrees > before.degrees;
      has_bare_term |= marks_ == before;
    };
    term();
    for (bool minus = false; (minus = take_minus()) || take("+");) {
      term();
      add(minus ? Operation::subtract : Operation::add);
    }
    result_.has_bare_degrees |= has_degrees && has_bare_term;
  }

  void product() {
    signed_power();
    for (bool divided = false;;) {
      // "1/2 pi" could be read in two ways, so it is not read. Nor are "1/2 deg" and "2 pi^2".
      if (!divided && take_pi()) {
        add(Operation::multiply);
        continue;
      }
      divided = take("/");
      if (!divided && !take("*")) return;
      signed_power(!divided);
      add(divided ? Operation::divide : Operation::multiply);
    }
  }

  void signed_power(bool may_have_degrees = true) {
    descend();
    if (const bool minus = take_minus(); minus || take("+")) {
      signed_power(may_have_degrees);
      if (minus) add(Operation::negate);
    } else {
      atom(may_have_degrees);
      if (take("^") || take("**")) {
        signed_power(false);
        add(Operation::power);
      }
    }
    --depth_;
  }

  void in_brackets() {
    sum();
    if (!take(")")) refuse("has a bracket that is not closed");
  }

  /// For a sine or a cosine. The angle's units are not those of the result.
  void angle_in_brackets() {
    const Marks before = marks_;
    const auto outer = std::tuple(std::exchange(units_, "rad"), result_.in_degrees);
    in_brackets();
    result_.has_bare_degrees |= marks_ == before && result_.formula.steps.back().constant > 2 * pi;
    marks_ = {before.degrees, marks_.others + (marks_.degrees - before.degrees)};
    std::tie(units_, result_.in_degrees) = outer;
  }

  void atom(bool may_have_degrees) {
    if (take("(")) return in_brackets();
    if (take_pi()) return;
    if (take(".inf") || take(".nan") || take_word("inf") || take_word("nan") ||
        take_word("infinity"))
      refuse("must be finite");
    const std::string word = next_word();
    if (word.empty() || is_digit(word[0])) return number(may_have_degrees);
    at_ += word.size();
    if (take("(")) {
      const auto function = std::ranges::find(functions, lower_case(word),
                                              [](const auto& each) { return each.first; });
      if (function == functions.end())
        refuse("has the unknown function " + in_quotes(word),
               "; choose from sqrt, sin, cos, exp, log or abs");
      const Operation operation = function->second;
      operation == Operation::sin || operation == Operation::cos ? angle_in_brackets()
                                                                 : in_brackets();
      return add(operation);
    }
    ++marks_.others;
    const auto found = std::ranges::find(names_, word);
    if (found != names_.end())
      return add(Operation::name, 0, static_cast<std::size_t>(found - names_.begin()));
    Names known = names_;
    std::erase(known, "");
    if (known.empty()) refuse();
    refuse("has the unknown name " + in_quotes(word), "; " + suggestion(word, known));
  }

  void number(bool may_have_degrees) {
    double value = 0;
    const auto [end, error] =
        fast_float::from_chars(lower_.data() + at_, lower_.data() + lower_.size(), value);
    if (error == std::errc::invalid_argument) refuse();
    if (std::isinf(value)) refuse("is beyond the range of a double");
    at_ = static_cast<std::size_t>(end - lower_.data());
    const bool in_degrees = may_have_degrees && (take_word("deg") || take_word("degrees") ||
                                                 take("\u00b0") || take("\u00ba"));
    const bool in_radians = may_have_degrees && !in_degrees && take_word("rad");
    if (in_degrees || in_radians) {
      const std::size_t before = at_;
      const bool per_second = skip("/") && take_word("s");
      at_ = per_second ? at_ : before;
      has_foreign_degrees_ = has_foreign_degrees_ || units_ != (per_second ? "rad/s" : "rad");
      result_.bare = false;
    }
    if (in_degrees) value = from_degrees(value);
    result_.in_degrees |= in_degrees;
    marks_.degrees += in_degrees ? 1 : 0;
    marks_.others += in_radians || value == 0 ? 1 : 0;
    add(Operation::constant, value);
  }

  std::string_view text_;
  std::string lower_;
  std::string_view units_;
  const Names& names_;
  std::size_t at_ = 0;
  std::size_t depth_ = 0;
  bool has_foreign_degrees_ = false;
  Marks marks_;
  TypedNumber result_;
};

}  // namespace

TypedNumber parse_number(std::string_view text, std::string_view units, const Names& names) {
  return FormulaReader(text, units, names).read(false);
}

TypedNumber parse_condition(std::string_view text, const Names& names) {
  return FormulaReader(text, "", names).read(true);
}

bool can_be_name(const std::string& word) {
  const Names taken{"pi",  "inf",  "nan", "infinity", "deg", "degrees",
                    "rad", "sqrt", "sin", "cos",      "exp", "log"};
  return !word.empty() && word.size() <= 60 && !is_digit(word[0]) && word[0] != '_' &&
         std::ranges::all_of(word, is_in_word) && std::ranges::count(taken, lower_case(word)) == 0;
}

bool mentions_word(const std::string& text, const std::string& word) {
  const std::string lower = " " + lower_case(text) + " ";
  for (std::size_t at = 0; (at = lower.find(word, at + 1)) != std::string::npos;) {
    if ((is_digit(lower[at - 1]) || !is_in_word(lower[at - 1])) &&
        !is_in_word(lower[at + word.size()]))
      return true;
  }
  return false;
}

bool mentions_degrees(const std::string& text) {
  return mentions_word(text, "deg") || mentions_word(text, "degrees") ||
         mentions_word(text, "\u00b0") || mentions_word(text, "\u00ba");
}

bool mentions_pi(const std::string& text) {
  return mentions_word(text, "pi") || mentions_word(text, "\u03c0");
}

std::string yaml_number(double value) {
  std::string text = fmt::format("{}", value);
  const std::size_t exponent = text.find('e');
  if (exponent != std::string::npos && text.find('.') == std::string::npos)
    text.insert(exponent, ".0");
  return text;
}

}  // namespace dpchaos::detail
