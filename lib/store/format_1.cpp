#include "store/format_1.hpp"

#include <cstring>
#include <iterator>
#include <sstream>

namespace dpchaos::detail {
namespace {

std::vector<std::string> format_1_variables() {
  std::istringstream names(
      "theta1 theta2 omega1 omega2 x1 y1 x2 y2 energy tension1 tension2 trusted_until "
      "trajectory_refined flip_time flip_outcome flip_arm flip_time_error flip_trusted "
      "flip_refined divergence_time divergence_rate final_separation divergence_outcome separation "
      "lyapunov lyapunov_stderr lyapunov_spectrum lyapunov_history megno sali verdict linear_error "
      "mode_frequency linear_theta1 linear_theta2 section_theta2 section_p2 section_time "
      "section_count initial_theta1 initial_theta2 initial_omega1 initial_omega2 initial_energy "
      "drawn_m1 drawn_m2 drawn_l1 drawn_l2 drawn_g drawn_damping1 drawn_damping2 drawn_com1 "
      "drawn_com2 drawn_inertia1 drawn_inertia2 energy_error failed failure");
  return {std::istream_iterator<std::string>(names), {}};
}

double format_1_work(const Run& run, const Integrator& integrator) {
  const std::map<std::string, double> costs{{"trajectory", 1}, {"flip", 1},   {"poincare", 1},
                                            {"divergence", 2}, {"linear", 2}, {"lyapunov", 3},
                                            {"chaos", 6}};
  const auto order =
      static_cast<std::size_t>(smaller(4.5 - 0.48 * logarithm(integrator.tolerance / 32), 44.0));
  double sum = 0;
  for (const Request& request : run.requests) {
    const std::string& name = request.measure->name;
    const bool verified =
        run.verify.taylor != Verify::Mode::no && (name == "flip" || name == "trajectory");
    const double runs = !verified ? 1 : run.verify.taylor == Verify::Mode::refine ? 10 : 2.5;
    const double steps =
        integrator.is_adaptive()
            ? request.duration * static_cast<double>(order * order) * (integrator.limbs > 1 ? 6 : 1)
            : request.duration / integrator.dt;
    sum += runs * (costs.contains(name) ? costs.at(name) : 1) * steps;
  }
  return sum;
}

/// From a tile's number to its box.
std::function<std::optional<Box>(std::size_t)> format_1_tiles(const Plan& plan) {
  const Run& run = plan.run();
  double work = 1;
  for (std::size_t i = 0; i < run.case_count(); ++i)
    work = larger(work, format_1_work(run, run.integrator_of(i)));
  const auto by_work = static_cast<std::size_t>(std::clamp(2e8 / work, 32.0, 8192.0));
  std::size_t room =
      std::clamp<std::size_t>((1U << 19U) / plan.layout().values_per_start(), 1, by_work);

  // Each axis, from the last, is cut evenly into pieces that fit the room that is left.
  const Index shape = format_1_shape(plan);
  Index piece = shape;
  Index pieces = shape;
  for (std::size_t d = shape.size(); d-- > 0; room /= shape[d]) {
    const std::size_t most = d == 0 && !run.cases.empty() ? 1 : std::max<std::size_t>(room, 1);
    pieces[d] = (shape[d] + most - 1) / most;
    piece[d] = (shape[d] + pieces[d] - 1) / pieces[d];
  }
  return [=](std::size_t number) -> std::optional<Box> {
    if (number >= product(pieces)) return std::nullopt;
    const Index place = Box::whole(pieces).index_of(number);
    Box box;
    for (std::size_t d = 0; d < shape.size(); ++d)
      box.append(place[d] * piece[d], std::min(piece[d], shape[d] - place[d] * piece[d]));
    return box;
  };
}

}  // namespace

PlanOptions format_1_options() { return {.variables = format_1_variables()}; }

Index format_1_shape(const Plan& plan) {
  Index shape = plan.layout().start_shape();
  const std::vector<bool>& reversed = plan.reversed();
  const auto halved = static_cast<std::size_t>(std::find(reversed.begin(), reversed.end(), true) -
                                               reversed.begin());
  if (!reversed.empty()) shape[halved] = (shape[halved] + 1) / 2;
  return shape;
}

bool read_format_1_tiles(const Plan& plan, const std::string& config, const ByteSource& read,
                         const TileSink& visit) {
  const auto box_of = format_1_tiles(plan);
  const std::uint32_t key = checksum(config);
  std::string head;
  for (std::uint64_t offset = 0; (head = read(offset, 8)).size() == 8;) {
    std::size_t number = 0;
    std::memcpy(&number, head.data(), 8);
    const std::optional<Box> box = box_of(number);
    if (!box) return false;
    const std::size_t size = 16 + box->size() * plan.layout().bytes_per_start();
    const std::string bytes = read(offset, size + 4);
    const std::uint32_t sum = checksum(std::string_view(bytes).substr(0, size), key);
    if (bytes.size() != size + 4 || std::memcmp(&sum, &bytes[size], 4) != 0) return false;
    offset += bytes.size();

    const std::unique_ptr<Tile> tile = plan.make_tile(number, *box);
    const char* next = &bytes[16];
    for (std::size_t i = 0; i < tile->table.columns.size(); ++i) {
      std::vector<double>& values = tile->table.columns[i].values;
      const bool coded = !plan.layout().variables[i].codes.empty();
      if (coded) {
        std::copy_n(next, values.size(), values.begin());
      } else {
        std::memcpy(values.data(), next, 8 * values.size());
      }
      next += values.size() * (coded ? 1 : 8);
    }
    visit(*tile);
  }
  return head.empty();
}

}  // namespace dpchaos::detail
