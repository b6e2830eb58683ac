// The named formulas of a measure.
#include <fmt/format.h>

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
      const bool exists = each.group == Group::rigid ? run.base.pendulum.shape == Shape::rigid
                          : each.group == Group::own ? axis != run.axes.end()
                                                     : each.group != Group::shell;
      add(!exists ? "" : (each.group == Group::start ? "start_" : "") + std::string(each.name),
          each.units);
    }
    for (const MotionVariable& each : motion_variables) add(each.name, each.units);
    add("t", "s");
  }

  void add(std::string_view name, std::string_view its_units) {
    names.emplace_back(name);
    units.emplace_back(its_units);
  }
};

/// Fills in the formula and its units.
Question with_formula(Question question, const Field& asked, const Run& run) {
  const Vocabulary known(run);
  const Shape shape = run.base.pendulum.shape;
  question.text = asked.text();
  question.formula = asked.formula_of(known.names, question.is_condition());
  for (const std::size_t name : question.formula.names()) {
    if (std::ranges::count(known.names, known.names[name]) > 1)
      asked.refuse(
          fmt::format("has {}, which is also a name in the sweep; rename that", known.names[name]));
    if (name >= Question::first_variable && name < Question::time && shape != Shape::point &&
        motion_variables[name - Question::first_variable].given ==
            MotionVariable::Given::for_point_masses)
      asked.refuse(fmt::format("has {}, which only point masses have", known.names[name]));
  }
  question.units =
      question.formula.evaluate([&](std::size_t name) { return Units(known.units[name]); });
  return question;
}

Question read_question(const Field& field, const Run& run) {
  if (!field.is(YamlNode::Kind::map) || field.children().size() != 1)
    field.refuse(
        "must ask one thing, such as {least: tension2} or {first: tension2 < 0}, in a formula "
        "without commas");
  if (!can_be_name(field.key()))
    field.refuse_key("cannot be a name; use letters, digits and _, and begin with a letter");
  const Names kinds(Question::kinds.begin(), Question::kinds.end());
  field.allow_keys(kinds);
  const Field asked = field.children().front();
  return with_formula({field.key(), static_cast<Question::Kind>(asked.choose(asked.key(), kinds))},
                      asked, run);
}

}  // namespace

Question read_formula(const Field& field, const Run& run) { return with_formula({}, field, run); }

Questions read_questions(const Field& field, const Names& other_keys, const Run& run) {
  Questions questions;
  for (const Field& child : field.children()) {
    if (std::ranges::count(other_keys, child.key()) == 0)
      questions.push_back(read_question(child, run));
  }
  return questions;
}

}  // namespace dpchaos::detail
