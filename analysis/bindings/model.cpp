// What a fit needs to know of the physics.
#include "bindings.hpp"
#include "config/reading.hpp"
#include "model/identification.hpp"
#include "model/small_angles.hpp"

namespace dpchaos::detail {
namespace {

using Seven = std::array<double, 7>;

auto as_coefficients(const Seven& k) { return std::bit_cast<Coefficients<double>>(k); }

py::bytes equation_terms(const py::bytes& rows) {
  return each_row<6>(rows, [](const std::array<double, 6>& x) {
    std::array<Pair<double>, 7> terms{};
    for (std::size_t i = 0; i < terms.size(); ++i) {
      Seven unit{};
      unit[i] = 1;
      terms[i] = missing_torques(as_coefficients(unit), {x[0], x[1], x[2], x[3]}, {x[4], x[5]});
    }
    return terms;
  });
}

py::dict numbers_of_pendulum(const Seven& k, double g, double share, std::optional<double> m1) {
  const Setup setup{pendulum_with(as_coefficients(k), g, share, m1)};
  py::dict numbers;
  for (const Quantity& each : quantities) {
    if (each.group == Group::pendulum || each.group == Group::rigid)
      numbers[py::cast(each.name)] = setup[each.key];
  }
  return numbers;
}

py::dict stated_pendulum(const std::string& text, const std::filesystem::path& source) {
  const YamlNode tree = parse_yaml(text, source);
  Remarks remarks;
  const Field root(tree, remarks);
  if (root["drive"]) root["drive"].refuse_key("cannot go with a fit, which is of free motion");
  const Field section = root["pendulum"];
  if (!section) section.refuse("is required, as in pendulum: {l1: 0.2, m2: 0.1}");
  section.allow_keys(keys_of({Group::pendulum, Group::rigid}, {"shape"}));
  py::dict stated;
  for (const Field& field : section.children()) {
    stated[py::cast(field.key())] =
        field.key() == "shape"
            ? py::cast(shape_names[field.choice({shape_names.begin(), shape_names.end()})])
            : py::cast(field.number(*quantity_of(field, Shape::rigid)));
  }
  return stated;
}

}  // namespace

void bind_model(py::module_& module) {
  module.def("equation_terms", equation_terms);
  module.def("pendulum_with", numbers_of_pendulum);
  module.def("stated_pendulum", stated_pendulum);
  module.def("mode_frequencies", [](const Seven& k) {
    const auto [slow, fast] = squared_mode_frequencies(as_coefficients(k));
    return std::pair(sqrt(slow), sqrt(fast));
  });
  module.def("energies", [](const Seven& k, const py::bytes& states) {
    return each_row<4>(states, [&](const std::array<double, 4>& x) {
      return energy(as_coefficients(k), std::bit_cast<StateOf<double>>(x));
    });
  });
}

}  // namespace dpchaos::detail
