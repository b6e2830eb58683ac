// What a fit needs to know of the physics.
#include "bindings.hpp"
#include "config/reading.hpp"
#include "model/identification.hpp"
#include "model/small_angles.hpp"
#include "sweep/pieces.hpp"

namespace dpchaos::detail {
namespace {

using Seven = std::array<double, 7>;
/// The coefficients after a, and those of `Roughness` before the pivot, for an a of 1.
using Model = std::array<double, Piece::directions - 4>;

Coefficients<double> as_coefficients(const Model& k, double a = 1) {
  return {a, a * k[0], a * k[1], a * k[2], a * k[3], a * k[4], a * k[5]};
}

Pendulum as_pendulum(const Model& k, double a, double g, double share, std::optional<double> m1) {
  return pendulum_with(as_coefficients(k, a),
                       {{a * k[6], a * k[7]}, {a * k[8], a * k[9]}, k[10], {}}, g, share, m1);
}

py::bytes follow(const Model& model, const py::bytes& start_rows, const py::bytes& time_rows,
                 const std::vector<std::size_t>& directions, double most_steps) {
  const auto given = from_bytes<State>(start_rows);
  const auto times = from_bytes<double>(time_rows);
  const std::size_t slots = times.size() / given.size();
  const std::size_t width = slots * (directions.empty() ? 4 : 2);
  const std::size_t each = std::max<std::size_t>(directions.size(), 1);
  std::vector<double> values(given.size() * each * width, not_a_number);
  std::vector<State> starts;
  std::vector<Piece> pieces;
  for (std::size_t i = 0; i < given.size() * each; ++i) {
    starts.push_back(given[i / each]);
    pieces.push_back({std::span(times).subspan(i / each * slots, slots),
                      std::span(values).subspan(i * width, width),
                      directions.empty() ? std::nullopt : std::optional(directions[i % each])});
  }
  {
    const py::gil_scoped_release release;
    // With this gravity arm 1 has a length of 1.
    follow_pieces(as_pendulum(model, 1, model[3] / model[1], 0.5, {}), starts, pieces, most_steps);
  }
  return as_bytes(values);
}

py::bytes equation_terms(const py::bytes& rows) {
  return each_row<6>(rows, [](const std::array<double, 6>& x) {
    std::array<Pair<double>, 7> terms{};
    for (std::size_t i = 0; i < terms.size(); ++i) {
      Seven unit{};
      unit[i] = 1;
      terms[i] = missing_torques(std::bit_cast<Coefficients<double>>(unit),
                                 {x[0], x[1], x[2], x[3]}, {x[4], x[5]});
    }
    return terms;
  });
}

py::dict numbers_of_pendulum(const Model& k, double a, double g, double share,
                             std::optional<double> m1) {
  const Setup setup{as_pendulum(k, a, g, share, m1)};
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
  module.def("follow_pieces", follow);
  module.def("pendulum_with", numbers_of_pendulum);
  module.def("stated_pendulum", stated_pendulum);
  module.def("mode_frequencies", [](const Model& k) {
    const auto [slow, fast] = squared_mode_frequencies(as_coefficients(k));
    return std::pair(sqrt(slow), sqrt(fast));
  });
  module.def("energies", [](const Model& k, const py::bytes& states) {
    return each_row<4>(states, [&](const std::array<double, 4>& x) {
      return energy(as_coefficients(k), std::bit_cast<StateOf<double>>(x));
    });
  });
}

}  // namespace dpchaos::detail
