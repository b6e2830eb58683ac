// The named formulas of a measure.
#include <fmt/format.h>

#include "config/limits.hpp"
#include "config/reading.hpp"
#include "numeric/formula_units.hpp"

namespace dpchaos::detail {
namespace {

/// What a formula can use, in the order that a Question counts them.
struct Vocabulary {
  Names names, units;

  explicit Vocabulary(const Run& run) {
    for (Quantity each : quantities) {
      const auto axis = std::ranges::find(run.axes, each.key, &Axis::key);
      if (axis != run.axes.end()) each = axis->swept();
      // Plain numbers on an axis of the user's own may stand for anything.
      if (each.group == Group::own && each.units == "1") each.units = "";
      const bool exists = each.group == Group::rigid      ? run.base.pendulum.shape == Shape::rigid
                          : each.group == Group::own      ? axis != run.axes.end()
                          : each.group == Group::momentum ? run.form.uses(each.key)
                                                          : each.group != Group::shell;
      add(!exists ? "" : (each.is_of_start() ? "start_" : "") + std::string(each.name), each.units);
    }
    for (const MotionVariable& each : motion_variables) add(each.name, each.units);
    add("t", "s");
  }

  void add(std::string_view name, std::string_view its_units) {
    names.emplace_back(name);
    units.emplace_back(its_units);
  }
};

/// A part of a formula, with the largest plain number that it adds to an angle or compares with
/// one.
struct Term {
  Units units;
  double bare_angle = 0;

  Term() = default;
  explicit Term(const auto& value_or_name) : units(value_or_name) {}

  friend Term apply(Operation operation, const Term& a, const Term& b) {
    Term found(apply(operation, a.units, b.units));
    found.bare_angle = larger(a.bare_angle, b.bare_angle);
    if ((operation == Operation::add || operation == Operation::subtract) &&
        found.units.text() == "rad")
      found.bare_angle =
          larger(abs(a.units.constant), larger(abs(b.units.constant), found.bare_angle));
    return found;
  }
};

}  // namespace

Question completed(Question question, const Field& asked, const Run& run) {
  const Vocabulary known(run);
  const Shape shape = run.base.pendulum.shape;
  question.formula = asked.formula_of(question.text, known.names, question.is_condition());
  for (const std::size_t name : question.formula.names()) {
    if (std::ranges::count(known.names, known.names[name]) > 1)
      asked.refuse(
          fmt::format("has {}, which is also a name in the sweep; rename that", known.names[name]));
    if (name >= Question::first_variable && name < Question::time && shape != Shape::point &&
        motion_variables[name - Question::first_variable].given ==
            MotionVariable::Given::for_point_masses)
      asked.refuse(fmt::format("has {}, which only point masses have", known.names[name]));
  }
  const Term whole =
      question.formula.evaluate([&](std::size_t name) { return Term(known.units[name]); });
  question.units = whole.units;
  if (whole.bare_angle > limits::bare_angle && !mentions_degrees(question.text) &&
      !mentions_pi(question.text) && !mentions_word(question.text, "rad"))
    asked.doubt(fmt::format(
        "has {0:g} beside an angle, which may be degrees; write \"{0:g} deg\" or \"{0:g} rad\"",
        whole.bare_angle));
  return question;
}

Question named_question(const Field& field, const std::string& name, const std::string& kind,
                        const std::string& text, const Run& run) {
  if (!can_be_name(name))
    field.refuse_key("cannot be a name; use letters, digits and _, and begin with a letter");
  const Field asked = field[kind];
  const Names kinds(Question::kinds.begin(), Question::kinds.end());
  return completed({name, static_cast<Question::Kind>(asked.choose(kind, kinds)), text}, asked,
                   run);
}

Questions read_questions(const Field& field, const Names& other_keys, const Run& run) {
  Questions questions;
  for (const Field& child : field.children()) {
    if (std::ranges::count(other_keys, child.key()) > 0) continue;
    if (!child.is(YamlNode::Kind::map) || child.children().size() != 1)
      child.refuse(
          "must ask one thing, such as {least: tension2} or {first: tension2 < 0}, in a formula "
          "without commas");
    child.allow_keys({Question::kinds.begin(), Question::kinds.end()});
    const Field asked = child.children().front();
    questions.push_back(named_question(child, child.key(), asked.key(), asked.text(), run));
  }
  return questions;
}

}  // namespace dpchaos::detail
