#include "config/reading.hpp"
#include "dpchaos/errors.hpp"

namespace dpchaos::detail {

using Kind = YamlNode::Kind;

void spell_out_measures(YamlNode& root) {
  YamlNode* measure = root.find("measure");
  if (measure == nullptr || measure->kind == Kind::null) return;
  const std::vector<YamlNode> items =
      measure->kind == Kind::list ? measure->children : std::vector{*measure};
  measure->kind = Kind::map;
  measure->children.clear();
  const auto add = [&](const std::string& name, const Place& place) -> YamlNode& {
    if (measure->find(name) != nullptr) place.refuse("measure lists " + in_quotes(name) + " twice");
    return measure->find_or_add(name, place);
  };
  for (const YamlNode& item : items) {
    if (item.kind == Kind::text) {
      add(lower_case(item.text), item.place);
    } else if (item.kind == Kind::map) {
      for (const YamlNode& entry : item.children) {
        const std::string name = lower_case(entry.key);
        (add(name, entry.key_place) = entry).key = name;
      }
    } else {
      item.place.refuse("measure must list names");
    }
  }
}

void apply_override(YamlNode& root, const std::string& assignment) {
  const std::string source = "--set " + in_quotes(assignment);
  const std::size_t equals = assignment.find('=');
  if (equals == std::string::npos || equals == 0 || equals + 1 == assignment.size()) {
    throw InputError(source +
                     ": write KEY=VALUE, such as integrator.dt=0.001, or KEY=null to remove a key");
  }
  // Inside a map, so that the value 0,01 stays one piece of text.
  YamlNode value =
      parse_yaml("value: " + assignment.substr(equals + 1), source, false).children.at(0);
  const Place place = value.place;
  const bool removing = value.kind == Kind::null;

  YamlNode* parent = &root;
  std::string path = assignment.substr(0, equals);
  while (true) {
    if (parent->kind == Kind::text || parent->kind == Kind::list) {
      place.refuse((parent == &root ? "the config" : parent->key) +
                   " has no keys; set it as a whole");
    }
    // A case's name may hold dots, so a key that exists is matched whole.
    std::string key = path.substr(0, path.find('.'));
    for (const YamlNode& child : parent->children) {
      if ((path + ".").starts_with(child.key + ".") && child.key.size() > key.size())
        key = child.key;
    }
    if (removing && parent->find(key) == nullptr)
      place.refuse("there is no key " + in_quotes(key) + " to remove");
    if (key == path) break;
    parent = &parent->find_or_add(key, place);
    path.erase(0, key.size() + 1);
  }

  if (removing) {
    std::erase_if(parent->children, [&](const YamlNode& child) { return child.key == path; });
  } else {
    value.key = path;
    parent->find_or_add(path, place) = std::move(value);
  }
  spell_out_measures(root);
}

}  // namespace dpchaos::detail
