// A session as the text of a link: NAME=VALUE, joined by &.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <sstream>

#include "text/numbers.hpp"
#include "viewer/session.hpp"

namespace dpchaos::viewer {

using namespace detail;

namespace {

constexpr std::array<std::pair<const char*, bool Session::*>, 4> switches{
    {{"map", &Session::shows_map},
     {"trace", &Session::shows_trace},
     {"degrees", &Session::shows_degrees},
     {"theory", &Session::shows_theory}}};

std::string name_of(const Quantity& each) {
  if (each.group != Group::own) return std::string(each.name);
  return fmt::format("own{}", static_cast<int>(each.key) - static_cast<int>(Key::own1) + 1);
}

}  // namespace

std::string Session::address() const {
  const auto& [across, up] = explorer.spans();
  Names fields{
      fmt::format("x={}&width={}&y={}&height={}", across.center, across.width, up.center, up.width),
      fmt::format("measure={}&duration={}", explorer.request().measure->name,
                  explorer.request().duration)};
  const Setup& setup = scene.experiments[0].setup;
  for (const Quantity& each : quantities) {
    if (setup[each.key] != first_experiments_[0].setup[each.key] || each.key == Key::theta1 ||
        each.key == Key::theta2)
      fields.push_back(fmt::format("{}={}", name_of(each), setup[each.key]));
    if (explorer.is_shared(each.key) && explorer.setup()[each.key] != setup[each.key])
      fields.push_back(fmt::format("map_{}={}", name_of(each), explorer.setup()[each.key]));
  }
  for (const auto& [name, is_on] : switches)
    fields.push_back(fmt::format("{}={:d}", name, this->*is_on));
  return fmt::format("{}", fmt::join(fields, "&"));
}

void Session::visit(const std::string& address) {
  std::istringstream parts(address);
  std::map<std::string, std::string> fields;
  for (std::string part; std::getline(parts, part, '&');)
    fields[part.substr(0, part.find('='))] = part.substr(part.find('=') + 1);
  const auto read = [&](const std::string& name, double usual) {
    return fields.contains(name) ? parse_number(fields[name], "").value : usual;
  };
  try {
    Setup setup = first_experiments_[0].setup;
    for (const Quantity& each : quantities) setup[each.key] = read(name_of(each), setup[each.key]);
    Setup of_map = setup;
    for (const Quantity& each : quantities)
      of_map[each.key] = read("map_" + name_of(each), of_map[each.key]);
    std::array<Span, 2> spans = explorer.spans();
    for (const auto& [name, place] : {std::pair{"x", &spans[0].center},
                                      {"width", &spans[0].width},
                                      {"y", &spans[1].center},
                                      {"height", &spans[1].width}})
      *place = read(name, *place);
    const double duration = read("duration", explorer.request().duration);
    for (const auto& [name, is_on] : switches) this->*is_on = read(name, this->*is_on ? 1 : 0) != 0;
    lay_out();
    if (change_to(setup)) {
      explorer.set_pendulum(of_map, scene.experiments[0].integrator);
      // A link that was cut short lacks its last field.
      if (explorer.choose_measure(fields["measure"], duration) && explorer.look_at(spans) &&
          fields["measure"] == explorer.request().measure->name &&
          fields.contains(switches.back().first))
        return;
    }
  } catch (const std::invalid_argument&) {
  }
  note("The link is damaged, so some of it is not shown");
}

}  // namespace dpchaos::viewer
