#include "config/declarations.hpp"
#include "config/limits.hpp"
#include "config/reading.hpp"

namespace dpchaos::detail {
namespace {

using Kind = YamlNode::Kind;

/// Adds the section's numbers to the settings, and its formulas to the ties.
void read_settings(const Field& root, const Field& section, Shape shape, const Names& names,
                   Case& to) {
  for (const Field& field : section.children()) {
    const Quantity* each = quantity_of(field, shape);
    if (each == nullptr) continue;
    const TypedNumber typed = field.formula(*each, names);
    const bool is_number = typed.formula.names().empty();
    // A sweep overrides a plain number, which is then its centre.
    if (root["sweep"][field.key()] && (!is_number || !to.name.empty()))
      field.refuse_key("is also swept; keep one of the two");
    if (is_number) {
      to.settings.push_back({each->key, typed.value});
    } else {
      to.ties.push_back({each->key, typed.formula, field.text()});
    }
  }
}

void check_name(const Field& field) {
  const auto is_control = [](char32_t c) {
    return c < 0x20 || (c >= 0x7f && c < 0xa0) || c == 0x2028 || c == 0x2029;
  };
  if (!is_utf8(field.key()))
    field.refuse_key("has a name that is not UTF-8; save the file as UTF-8");
  const std::u32string name = letters_of(field.key());
  if (name.empty() || name.size() > 200 || std::ranges::any_of(name, is_control))
    field.refuse_key("needs a name of one line and 1 to 200 characters");
}

void read_cases(const Field& root, const Names& names, Run& run) {
  const Field cases = root["cases"];
  if (cases.is(Kind::text) || cases.is(Kind::list)) {
    cases.refuse("must map names to settings, such as {small: {theta1: 5 deg}}");
  }
  if (cases.children().size() > limits::cases)
    cases.refuse("can have at most " + counted(limits::cases, "case"));
  for (const Field& field : cases.children()) {
    check_name(field);
    field.allow_keys(settable_keys({"integrator"}));
    read_settings(root, field, run.base.pendulum.shape, names,
                  run.cases.emplace_back(Case{field.key()}));
  }
}

/// A rigid body has no default for its centre of mass and its inertia.
void check_rigid_keys(const Field& root, const Run& run) {
  for (const Quantity& each : quantities) {
    const std::string name(each.name);
    const auto sets_it = [&](const Case& own) { return own.sets(each.key); };
    const Axis* axis = run.axis(each.key);
    const bool given =
        root["pendulum"][name] || run.table.sets(each.key) ||
        (!run.cases.empty() && std::ranges::all_of(run.cases, sets_it)) ||
        (axis != nullptr && (axis->form != Axis::Form::window || root["sweep"][name]["center"]));
    if (each.group == Group::rigid && !given)
      root["pendulum"][name].refuse("is required for shape: rigid");
  }
}

/// Of a shell or a section. Returns the key that gives it.
std::optional<Key> read_energy(const Field& root, Run& run) {
  const Field owner = root[root["section"] ? "section" : "ensemble"];
  std::optional<Key> found;
  for (const Key key : {Key::energy, Key::energy_ratio}) {
    const std::string name(quantity(key).name);
    if (root["section"] && root["ensemble"][name])
      root["ensemble"][name].refuse_key("cannot go with a section, which has its own energy");
    for (const Field& field : settings_of(root, key)) {
      if (!owner)
        field.refuse_key("needs an ensemble, such as ensemble: {count: 100}, or a section");
      if (found.value_or(key) != key) field.refuse_key("cannot go with energy; keep one");
      found = key;
    }
    if (owner[name]) run.base[key] = owner[name].number(quantity(key));
  }
  return found;
}

void read_section(const Field& root, Run& run) {
  const Field field = root["section"];
  if (!field) return;
  field.allow_keys(config_keys()["section"].key_names());
  const std::optional<Key> energy = read_energy(root, run);
  if (!energy) field["energy"].refuse("is required, here or in the sweep");
  run.form.section = {
      field["arm"] ? field["arm"].choice({"1", "2"}) : 0,
      field["at"] ? field["at"].number("rad", Sign::any) : 0,
      field["direction"] &&
          field["direction"].choice({Section::directions.begin(), Section::directions.end()}) == 1,
      *energy};
}

void read_ensemble(const Field& root, Run& run) {
  const Field section = root["ensemble"];
  section.allow_keys(config_keys()["ensemble"].key_names());
  Ensemble& ensemble = run.ensemble;
  if (!root["section"]) ensemble.shell = read_energy(root, run);
  if (!section) return;
  ensemble.count = section["count"].whole_number(1, limits::axis_values);
  if (section["seed"]) ensemble.seed = section["seed"].whole_number(0, 0x1p53 - 1);
  ensemble.independent = section["independent"] && section["independent"].flag();

  if (ensemble.shell && section["distribution"])
    section["distribution"].refuse_key("is for a cloud, and cannot go with an energy shell");
  ensemble.spread = read_offsets(section["spread"], run.base.pendulum.shape, Sign::non_negative);
  ensemble.uniform =
      section["distribution"] && section["distribution"].choice({"normal", "uniform"}) == 1;
}

}  // namespace

const Quantity* quantity_of(const Field& field, Shape shape) {
  const Quantity* found = find_quantity(field.key());
  if (found != nullptr && found->group == Group::rigid && shape != Shape::rigid)
    field.refuse_key("needs pendulum.shape: rigid");
  return found;
}

Offsets read_offsets(const Field& section, Shape shape, Sign sign) {
  section.allow_keys(settable_keys());
  Offsets offsets;
  for (const Field& field : section.children())
    offsets.push_back(field.offset(*quantity_of(field, shape), sign));
  return offsets;
}

void read_starts(const Field& root, const Origin& origin, Config& config) {
  Run& run = config.run;
  const Field pendulum = root["pendulum"];
  pendulum.allow_keys(config_keys()["pendulum"].key_names());
  root["start"].allow_keys(config_keys()["start"].key_names());
  root["drive"].allow_keys(config_keys()["drive"].key_names());
  Shape& shape = run.base.pendulum.shape;
  if (pendulum["shape"])
    shape = static_cast<Shape>(pendulum["shape"].choice({shape_names.begin(), shape_names.end()}));
  read_section(root, run);
  read_ensemble(root, run);

  const Names names = formula_names(root, origin, run);
  Case base;
  for (const Field& section : {pendulum, root["drive"], root["start"]})
    read_settings(root, section, shape, names, base);
  for (const auto& [key, value] : base.settings) run.base[key] = value;
  run.ties = base.ties;
  read_cases(root, names, run);
  read_axes(root, names, run);
  read_listed_starts(root, origin, config);
  if (!origin.starts) note_momenta(root, run);

  if (shape == Shape::rigid) check_rigid_keys(root, run);
}

}  // namespace dpchaos::detail
