#include "sweep/run.hpp"

#include "model/drive.hpp"

namespace dpchaos::detail {

void Run::set_starts(const std::vector<State>& starts) {
  table = StartTable::of(starts);
  const auto is_replaced = [this](const auto& each) {
    return quantity(each.key).is_of_start() || (form.section && each.key == form.section->energy);
  };
  std::erase_if(axes, is_replaced);
  std::erase_if(ties, is_replaced);
  form = {};
}

StartForm Run::form_of(std::size_t case_index) const {
  StartForm own = form;
  for (std::size_t arm = 0; arm < 2 && !cases.empty() && !form.section; ++arm) {
    const Case& each = cases[case_index];
    own.by_momentum[arm] =
        each.sets(momentum_keys[arm]) || (form.by_momentum[arm] && !each.sets(start_keys[2 + arm]));
  }
  return own;
}

Ties Run::ties_of(std::size_t case_index) const {
  const Case own = cases.empty() ? Case() : cases[case_index];
  Ties all = own.ties;
  std::ranges::copy(form_of(case_index).ties(), std::back_inserter(all));
  for (const Tie& tie : ties) {
    if (!own.sets(tie.key) && find_tie(all, tie.key) == nullptr) all.push_back(tie);
  }
  return all;
}

Setup Run::center(std::size_t case_index) const {
  Setup setup = base;
  for (std::size_t i = 0; !cases.empty() && i < cases[case_index].settings.size(); ++i)
    setup[cases[case_index].settings[i].key] = cases[case_index].settings[i].value;
  apply_ties(in_order(ties_of(case_index)), setup);
  return setup;
}

bool Run::follows(Key key, const std::function<bool(Key)>& is_source) const {
  std::vector<Key> reached{key};
  const auto add_inputs = [&](const Ties& among, Key tied) {
    const Tie* tie = find_tie(among, tied);
    for (const Key input : tie != nullptr ? tie->inputs() : std::vector<Key>()) {
      if (std::ranges::count(reached, input) == 0) reached.push_back(input);
    }
  };
  for (std::size_t i = 0; i < reached.size(); ++i) {
    add_inputs(ties, reached[i]);
    for (std::size_t each = 0; each < case_count() && quantity(reached[i]).is_of_start(); ++each)
      add_inputs(form_of(each).ties(), reached[i]);
    for (const Case& each : cases) add_inputs(each.ties, reached[i]);
  }
  return std::ranges::any_of(reached, is_source);
}

bool Run::varies(Key key) const {
  return follows(key, [this](Key each) {
    return axis(each) != nullptr || ensemble.draws(each) || table.sets(each);
  });
}

bool Run::is_fixed(Key key) const {
  const double first = center(0)[key];
  for (std::size_t i = 1; i < cases.size(); ++i) {
    if (center(i)[key] != first) return false;
  }
  return !varies(key);
}

Forces Run::forces(const std::vector<std::size_t>& case_indices) const {
  return forces_where([&](Key key) {
    for (const Request& request : requests) {
      for (const auto& [name, option] : request.options) {
        const auto* offsets = std::get_if<Offsets>(&option);
        if (offsets != nullptr && std::ranges::count(*offsets, key, &Offset::key) > 0) return true;
      }
    }
    return varies(key) ||
           std::ranges::any_of(case_indices, [&](std::size_t i) { return center(i)[key] != 0; });
  });
}

Forces Run::forces() const {
  std::vector<std::size_t> all(case_count());
  std::iota(all.begin(), all.end(), 0);
  return forces(all);
}

std::pair<Verify::Mode, Verify::Mode> Run::checks() const {
  const auto is_verifiable = [](const Request& each) { return each.measure->is_verifiable; };
  if (std::ranges::none_of(requests, is_verifiable)) return {Verify::Mode::no, Verify::Mode::no};
  std::pair range{Verify::Mode::strict, Verify::Mode::no};
  for (std::size_t i = 0; i < case_count(); ++i) {
    const Verify::Mode mode = verify.mode_for(integrator_of(i));
    range = {std::min(range.first, mode), std::max(range.second, mode)};
  }
  return range;
}

bool Run::is_single() const {
  return has_idle_arm(center(0)) && !ensemble.shell &&
         std::ranges::all_of(keys_that_move_arm_2, [this](Key key) { return is_fixed(key); });
}

double Run::start_count() const {
  auto count = static_cast<double>(case_count() * (ensemble ? ensemble.count : 1));
  if (table) count *= static_cast<double>(table.rows);
  for (const Axis& each : axes) count *= static_cast<double>(each.values.size());
  return count;
}

Run thinned(Run run, double starts) {
  run.ensemble.count = std::min<std::size_t>(run.ensemble.count, 256);
  while (run.start_count() > starts) {
    const auto longest =
        std::ranges::max_element(run.axes, {}, [](const Axis& axis) { return axis.values.size(); });
    if (longest == run.axes.end() || longest->values.size() == 1) break;
    std::vector<double>& values = longest->values;
    for (std::size_t i = 0; i < values.size() / 2; ++i)
      values[i] = values[2 * i + values.size() / 2 % 2];
    values.resize(values.size() / 2);
  }
  return run;
}

}  // namespace dpchaos::detail
