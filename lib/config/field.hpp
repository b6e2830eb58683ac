// One key of a config, read as a type. Every refusal names the key's place and path.
#pragma once

#include <map>

#include "config/yaml_tree.hpp"
#include "model/quantities.hpp"
#include "text/numbers.hpp"

namespace dpchaos::detail {

/// How a number breaks the rules of its key, as in "must be above 0, got -1". Empty if it keeps
/// them.
std::string number_fault(double value, std::string_view units, Sign sign);

struct Remarks {
  Names warnings;
  /// Of what was probably not meant. They refuse any config but one that dpchaos has stored.
  Names doubts;
  /// By the units m and kg: whether a number was converted to them, and what that would put in
  /// doubt.
  struct Mix {
    bool is_converted = false;
    Names bare;
  };
  std::map<std::string, Mix> mixes;
};

class Field {
 public:
  /// The root of a config that has no text. It and its keys only name the places of faults.
  Field() = default;
  explicit Field(Remarks* remarks) : remarks_(remarks) {}
  Field(const YamlNode& root, Remarks& remarks)
      : node_(&root), place_(&root.place), remarks_(&remarks) {}

  /// Whether the key is in the config.
  explicit operator bool() const { return node_ != nullptr; }
  [[nodiscard]] bool is(YamlNode::Kind kind) const {
    return node_ != nullptr && node_->kind == kind;
  }
  [[nodiscard]] const std::string& key() const { return node_->key; }
  [[nodiscard]] const std::string& path() const { return path_; }

  /// A key that is missing has the place of its parent.
  Field operator[](const std::string& key) const;
  /// The same for a path such as "integrator.dt".
  [[nodiscard]] Field at(const std::string& path) const;
  [[nodiscard]] Field item(std::size_t index) const;
  [[nodiscard]] std::vector<Field> children() const;

  /// Refuses anything but a map that has only these keys, or nothing at all.
  void allow_keys(const Names& keys) const;

  /// Each of these refuses a field that is missing.
  [[nodiscard]] const std::string& text() const;
  [[nodiscard]] double number(std::string_view units, Sign sign) const;
  [[nodiscard]] double number(const Quantity& quantity) const {
    return number(quantity.units, quantity.sign);
  }
  /// A number, or a formula of these names. Only a number is checked against the quantity's limits.
  [[nodiscard]] TypedNumber formula(const Quantity& quantity, const Names& names) const;
  /// A formula in any units, or a condition.
  [[nodiscard]] Formula formula_of(std::string_view text, const Names& names,
                                   bool is_condition) const;
  /// A number, or a percentage such as 1%.
  [[nodiscard]] Offset offset(const Quantity& quantity, Sign sign) const;
  [[nodiscard]] std::size_t whole_number(double least, double most) const;
  [[nodiscard]] bool flag(const std::string& expected = "true or false") const;
  /// The index of the name given, in any case and with - and _ alike.
  [[nodiscard]] std::size_t choice(const Names& names) const { return choose(text(), names); }
  /// One such name, or a list of them.
  [[nodiscard]] Names choices(const Names& names) const;

  /// These judge a value that was read from this field, or that belongs in it.
  void check(double value, std::string_view units, Sign sign) const;
  void check_whole(double value, double least, double most) const;
  [[nodiscard]] std::size_t choose(const std::string& word, const Names& names) const;

  /// Whether it stands in a file, and not in a flag or a dict.
  [[nodiscard]] bool is_in_file() const { return place_->line > 0; }

  [[nodiscard]] bool is_from_flag() const { return place_->source->starts_with("--set "); }

  /// `cause` completes a sentence that begins with the path.
  [[noreturn]] void refuse(const std::string& cause) const;
  [[noreturn]] void refuse_key(const std::string& cause) const;
  void warn(const std::string& cause) const;
  void doubt(const std::string& cause) const;
  /// For a key that something more particular overrules. A flag was surely meant to have an effect.
  void note_unused(const std::string& why) const;

 private:
  static inline const Place nowhere{std::make_shared<std::string>("config")};

  [[nodiscard]] TypedNumber read(std::string_view text, std::string_view units, Sign sign,
                                 const Names& names = {}, bool is_condition = false) const;
  void doubt_mix(const TypedNumber& number, std::string_view units) const;
  [[nodiscard]] Field child(const YamlNode* node, std::string path) const;
  [[nodiscard]] std::string sentence(const std::string& cause) const;

  const YamlNode* node_ = nullptr;
  const Place* place_ = &nowhere;
  std::string path_;
  Remarks* remarks_ = nullptr;
};

}  // namespace dpchaos::detail
