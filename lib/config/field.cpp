#include "config/field.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "config/limits.hpp"
#include "numeric/scalar.hpp"
#include "text/numbers.hpp"

namespace dpchaos::detail {
namespace {

using Kind = YamlNode::Kind;

/// A key as part of a path: in quotes unless it is a plain word.
std::string shown(const std::string& key) {
  const auto plain = [](unsigned char c) { return std::isalnum(c) != 0 || c == '_' || c == '-'; };
  return !key.empty() && key.size() < 60 && std::ranges::all_of(key, plain) ? key : in_quotes(key);
}

}  // namespace

Field Field::child(const YamlNode* node, std::string path) const {
  Field field = *this;
  field.node_ = node;
  field.path_ = std::move(path);
  if (node != nullptr) field.place_ = &node->place;
  return field;
}

Field Field::operator[](const std::string& key) const {
  return child(node_ == nullptr ? nullptr : node_->find(key),
               path_ + (path_.empty() ? "" : ".") + shown(key));
}

Field Field::at(const std::string& path) const {
  const std::size_t dot = path.find('.');
  return dot == std::string::npos ? (*this)[path]
                                  : (*this)[path.substr(0, dot)].at(path.substr(dot + 1));
}

Field Field::item(std::size_t index) const {
  return child(is(Kind::list) ? &node_->children.at(index) : nullptr,
               fmt::format("{}[{}]", path_, index));
}

std::vector<Field> Field::children() const {
  std::vector<Field> fields;
  for (std::size_t i = 0; node_ != nullptr && i < node_->children.size(); ++i) {
    const YamlNode& node = node_->children[i];
    fields.push_back(is(Kind::list)
                         ? item(i)
                         : child(&node, path_ + (path_.empty() ? "" : ".") + shown(node.key)));
  }
  return fields;
}

void Field::allow_keys(const Names& keys) const {
  if (is(Kind::text) || is(Kind::list)) {
    refuse(fmt::format("must be a map with keys such as {}, got {}", keys.at(0),
                       is(Kind::text) ? in_quotes(node_->text) : "a list"));
  }
  for (const Field& field : children()) {
    if (std::ranges::count(keys, field.key()) > 0) continue;
    const bool glued = field.key().find_first_of(":=") != std::string::npos;
    field.refuse_key("is an unknown key; " +
                     (glued ? "write a colon and a space between a key and its value"
                            : suggestion(field.key(), keys)));
  }
}

const std::string& Field::text() const {
  if (node_ == nullptr) refuse("is required");
  if (is(Kind::null)) refuse("has no value");
  if (!is(Kind::text))
    refuse(fmt::format("must be a single value, got a {}", is(Kind::map) ? "map" : "list"));
  return node_->text;
}

std::string number_fault(double value, std::string_view units, Sign sign) {
  const auto fault = [value](std::string_view rule, double bound) {
    return fmt::format("must be {} {:g}, got {}", rule, bound, value);
  };
  const double largest = units == "rad" ? limits::angle : limits::largest;
  if (!std::isfinite(value)) return fmt::format("must be finite, got {}", value);
  if (sign == Sign::positive && value <= 0) return fault("above", 0);
  if (sign == Sign::non_negative && value < 0) return fault("at least", 0);
  if (sign != Sign::any && value != 0 && value < limits::smallest)
    return fault(sign == Sign::positive ? "at least" : "0 or at least", limits::smallest);
  return abs(value) > largest ? fault("no larger in size than", largest) : "";
}

double Field::number(std::string_view units, Sign sign) const {
  return read(text(), units, sign).value;
}

TypedNumber Field::formula(const Quantity& quantity, const Names& names) const {
  return read(text(), quantity.units, quantity.sign, names);
}

Formula Field::formula_of(std::string_view text, const Names& names, bool is_condition) const {
  return read(text, "", Sign::any, names, is_condition).formula;
}

Offset Field::offset(const Quantity& quantity, Sign sign) const {
  const std::string_view typed = text();
  if (!typed.ends_with('%')) return {quantity.key, number(quantity.units, sign)};
  return {quantity.key, read(typed.substr(0, typed.size() - 1), "", sign).value, true};
}

TypedNumber Field::read(std::string_view text, std::string_view units, Sign sign,
                        const Names& names, bool is_condition) const {
  TypedNumber number;
  try {
    number = is_condition ? parse_condition(text, names)
                          : parse_number(text, units == "1" ? "" : units, names);
  } catch (const std::invalid_argument& error) {
    refuse(error.what());
  }
  if (number.has_bare_degrees)
    doubt(fmt::format(
        "has a number that may be meant as degrees, in {}; write deg or rad after each angle",
        in_quotes(text)));
  if (units == "m" || units == "kg") doubt_mix(number, units);
  if (!number.formula.names().empty()) return number;
  const double value = number.value;
  check(value, units, sign);
  if (units == "rad" && number.bare && abs(value) > limits::bare_angle) {
    doubt(fmt::format(
        "is {0} with no units, which may be degrees; write \"{0} deg\" or \"{0} rad\"", value));
  }
  return number;
}

void Field::doubt_mix(const TypedNumber& number, std::string_view units) const {
  const std::vector<Formula::Step>& steps = number.formula.steps;
  const auto is_number = [&](std::size_t i) {
    return steps[i].operation == Operation::constant && steps[i].constant != 0;
  };
  bool has_amount = number.value != 0;
  for (std::size_t i = 2; i < steps.size(); ++i) {
    if (steps[i].operation == Operation::add || steps[i].operation == Operation::subtract)
      has_amount |=
          is_number(i - 1) || (is_number(i - 2) && steps[i - 1].operation == Operation::name);
  }
  auto& [is_converted, bare] = remarks_->mixes[std::string(units)];
  is_converted |= number.is_converted;
  if (number.bare && has_amount && bare.empty()) {
    bare.push_back(place_->say(sentence(fmt::format(
        "has no units, while other {} are not in {}; write its units, or {} after a formula",
        units == "m" ? "lengths" : "masses", units, units))));
  }
  if (is_converted && !bare.empty() && remarks_->doubts.empty()) remarks_->doubts = bare;
}

void Field::check(double value, std::string_view units, Sign sign) const {
  const bool wants_one_arm = value == 0 && path_.ends_with(".m2");
  if (const std::string fault = number_fault(value, units, sign); !fault.empty())
    refuse(fault + (wants_one_arm ? "; a single pendulum has shape: rigid and com2: 0" : ""));
}

void Field::check_whole(double value, double least, double most) const {
  if (value != std::floor(value) || value < least || value > most)
    refuse(fmt::format("must be a whole number from {} to {}, got {}", grouped(least),
                       grouped(most), value));
}

std::size_t Field::whole_number(double least, double most) const {
  const double value = number("", Sign::any);
  check_whole(value, least, most);
  return static_cast<std::size_t>(value);
}

bool Field::flag(const std::string& expected) const {
  const std::string word = lower_case(text());
  if (word == "true" || word == "yes" || word == "on") return true;
  if (word == "false" || word == "no" || word == "off") return false;
  refuse("must be " + expected + ", got " + in_quotes(text()));
}

std::size_t Field::choose(const std::string& word, const Names& names) const {
  const auto dashed = [](std::string name) {
    std::ranges::replace(name, '_', '-');
    return name;
  };
  const auto found = std::ranges::find(names, dashed(lower_case(word)), dashed);
  if (found == names.end())
    refuse(fmt::format("cannot be {}; {}", in_quotes(word), suggestion(word, names)));
  return static_cast<std::size_t>(found - names.begin());
}

Names Field::choices(const Names& names) const {
  const std::vector<Field> items = is(YamlNode::Kind::list) ? children() : std::vector{*this};
  if (items.empty()) refuse("must list some of " + alternatives(names, "and"));
  Names chosen;
  for (const Field& item : items) {
    chosen.push_back(names[item.choice(names)]);
    if (std::ranges::count(chosen, chosen.back()) > 1) item.refuse("is listed twice");
  }
  return chosen;
}

std::string Field::sentence(const std::string& cause) const {
  return (path_.empty() ? "the config" : path_) + " " + cause;
}

void Field::refuse(const std::string& cause) const { place_->refuse(sentence(cause)); }

void Field::refuse_key(const std::string& cause) const {
  (node_ != nullptr && node_->key_place.source ? node_->key_place : *place_)
      .refuse(sentence(cause));
}

void Field::warn(const std::string& cause) const {
  if (remarks_ == nullptr) return;
  constexpr std::size_t most = 10;
  if (remarks_->warnings.size() < most) remarks_->warnings.push_back(place_->say(sentence(cause)));
}

void Field::note_unused(const std::string& why) const {
  const std::string cause = "is not used, because " + why;
  is_from_flag() || std::ranges::any_of(children(), &Field::is_from_flag) ? doubt(cause)
                                                                          : warn(cause);
}

void Field::doubt(const std::string& cause) const {
  constexpr std::size_t most = 1000;
  if (remarks_->doubts.size() < most) remarks_->doubts.push_back(place_->say(sentence(cause)));
}

}  // namespace dpchaos::detail
