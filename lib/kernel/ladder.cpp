#include "kernel/ladder.hpp"

#include <deque>
#include <list>
#include <utility>

#include "kernel/climb.hpp"
#include "kernel/verdict.hpp"

namespace dpchaos::detail {
namespace {

using Mode = Verify::Mode;

/// A job passes through a line of kernels, each of which waits until its lanes are full. It is
/// measured with the config's integrator. If that falls short, it gets a guide from the rungs, is
/// measured along that, and so on with more digits.
///
/// An RK4 has no bound. Its job is first run as it is, and the same steps then give a reference.
class Ladder final : public Kernel {
 public:
  Ladder(const Isa& isa, const KernelSpec& spec)
      : isa_(isa),
        spec_(spec),
        mode_(spec.verify.mode_for(spec.integrator)),
        taylor_(spec.integrator),
        first_rung_(first_rung(taylor_)) {
    if (!is_rk4()) return;
    taylor_ = {.method = taylor_method_for(spec.forces),
               .max_energy_error = spec.integrator.max_energy_error};
  }

  [[nodiscard]] bool has_room() const override { return full_line_ == nullptr; }
  [[nodiscard]] bool busy() const override { return idle_.size() < slots_.size(); }

  void start(const Job& job) override {
    if (idle_.empty()) idle_.push_back(&slots_.emplace_back());
    Slot& slot = *idle_.back();
    idle_.pop_back();
    slot.job = job;
    slot.done = &done_;
    slot.may_give_up = !spec_.outputs->checks.runs_on &&
                       (mode_ == Mode::strict || (is_rk4() && mode_ == Mode::yes));
    slot.is_careful = !suits_quick_bound(job.setup) || taylor_.limbs > 2;
    slot.progress.orbit.time = 0;
    if (is_rk4()) {
      slot.rung = own_rk4;
      send(slot, own_rk4);
    } else {
      begin(slot);
    }
    move_on();
  }

  void advance() override {
    Kernel& kernel = *(has_room() ? line_to_drain() : *full_line_).kernel;
    kernel.advance();
    useful_steps += std::exchange(kernel.useful_steps, 0);
    possible_steps += std::exchange(kernel.possible_steps, 0);
    move_on();
  }

  /// Nearly all the work of a start that climbs is in its guide, and most of that comes early.
  [[nodiscard]] double left_to_do() const override {
    double left = 0;
    for (const Slot& slot : slots_) {
      if (!slot.stage) continue;
      const double to_go = slot.guide.rung == 0 ? 0 : 1 - slot.guide.time() / slot.guide.until;
      left += slot.stage <= as_given
                  ? 0.5
                  : 0.02 + 0.98 * to_go * slot.guide.rung / std::max(slot.rung, 1);
    }
    for (const Line& line : std::span(lines_).first(line_of(top_rung, false)))
      left += line.busy() ? line.kernel->left_to_do() / 2 : 0;
    return left;
  }

 private:
  /// A job passes the RK4, the config's Taylor method, and then the rungs from the top one down.
  static constexpr int own_rk4 = as_given - 1;
  static std::size_t line_of(int stage, bool is_careful) {
    const int place = stage <= as_given ? stage - own_rk4 : 2 + top_rung - stage;
    return 2 * place + (is_careful ? 1 : 0);
  }

  struct Slot : Attempt {
    Job job;
    std::optional<int> stage;  ///< A rung or `own_rk4`. Nothing for a slot that is idle.
    int rung = as_given;       ///< Where this attempt's guide began.
    bool is_careful = false;
    Progress progress;  ///< For its measured orbit.
    Table table;        ///< For an RK4's health, and then for its reference.
    Health rk4_health;
  };

  struct Line {
    std::unique_ptr<Kernel> kernel;  ///< Null until a job needs it.
    std::deque<Slot*> waiting{};

    [[nodiscard]] bool busy() const { return kernel && kernel->busy(); }
  };

  [[nodiscard]] bool is_rk4() const { return !spec_.integrator.is_adaptive(); }
  /// Where the attempts write.
  [[nodiscard]] Row row_of(Slot& slot) const { return is_rk4() ? Row{&slot.table} : slot.job.row; }

  /// As the work runs out, the cheapest attempts go first. Those that fall short then share the
  /// lanes of the next rung, where each step costs far more.
  Line& line_to_drain() {
    const Slot& next = *std::ranges::min_element(slots_, {}, [](const Slot& slot) {
      return std::tuple(!slot.stage, slot.rung, line_of(slot.stage.value_or(0), slot.is_careful));
    });
    return lines_[line_of(*next.stage, next.is_careful)];
  }

  void send(Slot& slot, int stage) {
    slot.stage = stage;
    Line& line = lines_[line_of(stage, slot.is_careful)];
    if (!line.kernel) {
      KernelSpec own = spec_;
      if (stage == own_rk4) {
        own.integrator.dt /= 2;
      } else {
        own.integrator = on_rung(taylor_, stage);
        own.bound = slot.is_careful ? Bound::careful : Bound::quick;
      }
      line.kernel = isa_.make_kernel(own);
    }
    line.waiting.push_back(&slot);
    ++waiting_;
  }

  void launch(Slot& slot, Kernel& kernel) {
    Job job = slot.job;
    job.attempt = &slot;
    job.row = row_of(slot);
    if (job.progress != nullptr || slot.progress.orbit.time > 0) job.progress = &slot.progress;
    if (slot.stage == own_rk4) {
      job.attempt = nullptr;
      prepare_table(slot);
    }
    kernel.start(job);
  }

  /// One row with the measure's variables, which reports to `done_` when it is closed.
  void prepare_table(Slot& slot) {
    Table& table = slot.table;
    if (table.columns.empty()) {
      std::vector<Variable> variables = spec_.outputs->variables;
      table.health = HealthOutputs(variables);
      table.columns.resize(variables.size());
      table.on_complete = [this, &slot] { done_.push_back(&slot); };
    }
    for (std::size_t i = 0; i < table.columns.size(); ++i) {
      const bool is_own = i < spec_.outputs->variables.size();
      table.columns[i].width = is_own ? slot.job.row[Output{i}].size() : 1;
      table.columns[i].values.assign(table.columns[i].width, is_own ? not_a_number : 0);
    }
    table.pending = 1;
  }

  void move_on() {
    while (!done_.empty() || waiting_ > 0) {
      for (std::size_t i = 0; i < done_.size(); ++i) weigh(*static_cast<Slot*>(done_[i]));
      done_.clear();
      for (std::size_t i = 0; i < lines_.size() && waiting_ > 0; ++i) {
        for (Line& line = lines_[i]; !line.waiting.empty() && line.kernel->has_room(); --waiting_) {
          launch(*line.waiting.front(), *line.kernel);
          line.waiting.pop_front();
        }
      }
      if (done_.empty()) break;
    }
    full_line_ = nullptr;
    for (Line& line : lines_) {
      if (line.kernel && !line.kernel->has_room()) full_line_ = &line;
    }
  }

  /// The first attempt has no guide. It shows whether one is needed, and how far the measure looks.
  void begin(Slot& slot) {
    const Progress* earlier = slot.job.progress;
    slot.guide.waypoints.clear();
    slot.guide.rung = 0;
    slot.guide.clear_until = 0;
    slot.rung = std::min(first_rung_, 0);
    if (earlier == nullptr) return send(slot, slot.rung);
    slot.progress = *earlier;
    if (earlier->orbit.time == 0) return send(slot, slot.rung);
    slot.rung = earlier->began_on;
    slot.is_careful = earlier->is_careful;
    if (earlier->right_until < infinity && slot.may_give_up) {
      slot.found = {};
      return close(slot);
    }
    slot.starts[0].setup =
        spec_.request.goes("backward") ? with_time_reversed(slot.job.setup) : slot.job.setup;
    slot.guide.rung = earlier->rung;
    slot.guide.until = spec_.request.duration;
    slot.guide.orbits[0] = earlier->orbit;
    send(slot, std::min(slot.rung, earlier->rung));
  }

  /// Sends a job on from the kernel that it has just left.
  void weigh(Slot& slot) {
    Guide& guide = slot.guide;
    if (slot.stage == own_rk4) {
      slot.rk4_health = Row{&slot.table}.health();
      copy(Row{&slot.table}, slot.job.row);
      prepare_table(slot);
      begin(slot);
    } else if (slot.stage > 0) {
      if (guide.time() <= guide.clear_until) slot.progress.orbit = guide.orbits[0];
      send(slot, guide.time() < guide.until ? guide.rung : 0);
    } else if (!climb(slot)) {
      close(slot);
    }
  }

  /// Begins another attempt from time 0, if that is needed and allowed.
  bool climb(Slot& slot) {
    const Findings& found = slot.found;
    const Outputs::Checks& checks = spec_.outputs->checks;
    const Progress* earlier = slot.job.progress;
    const double duration = spec_.request.duration;
    const bool may_climb =
        mode_ >= Mode::refine && (earlier == nullptr || earlier->right_until == infinity);
    const double failed_at = may_climb ? shortfall(slot, checks.aim) : infinity;
    const bool is_early = slot.rung <= 0 && first_rung_ > 0 && found.ended > 0 &&
                          found.health.failure == Failure::none;
    if (failed_at == infinity && !is_early) return false;

    const double tau = time_scale(slot.job.setup);
    const double goal =
        larger(checks.runs_on ? found.ended : duration, earlier != nullptr ? earlier->goal : 0);
    const bool has_no_event_left =
        checks.aim == Outputs::Aim::everything && (!checks.trusted || found.is_sure());
    const std::optional<int> next =
        next_rung(taylor_, slot.rung, has_no_event_left ? Outputs::Aim::end_of_orbit : checks.aim,
                  tau, failed_at, goal);
    if (!next && !is_early) return false;
    // The error of a twin counts beside a separation of any size, and a film may go on.
    const bool is_known = is_early && !next && found.right_until == infinity &&
                          earlier == nullptr && spec_.request.orbit_count() == 1;
    slot.rung = is_known ? std::min(rung_for_every_bit(taylor_, found), first_rung_)
                         : std::max(next.value_or(0), first_rung_);
    // A measure that ends at its event needs no guide far beyond the place where it fell short.
    const bool ends_early = checks.aim == Outputs::Aim::event && !checks.trusted_until && !is_early;
    const double needed = ends_early                                  ? 2 * failed_at + 10 * tau
                          : found.lost_at < infinity || found.gave_up ? duration
                                                                      : found.ended + tau;
    const double lasted = smaller(failed_at, found.ended);
    slot.is_careful = slot.is_careful || needs_careful_bound(is_known ? 0 : slot.rung, tau, lasted);
    if (checks.is_memoryless) slot.guide.clear_until = lasted - tau - spec_.verify.within;
    slot.guide.rung = slot.rung;
    slot.guide.until = smaller(needed, duration);
    slot.guide.orbits[0].time = slot.progress.orbit.time = 0;
    slot.guide.waypoints.clear();
    for (std::size_t i = 0; i < spec_.outputs->variables.size(); ++i)
      std::ranges::fill(row_of(slot)[Output{i}], not_a_number);
    send(slot, slot.rung);
    return true;
  }

  void close(Slot& slot) {
    const Row& row = slot.job.row;
    Findings found = slot.found;
    bool is_refined = slot.rung > first_rung_;
    if (Progress* progress = slot.job.progress) {
      found.right_until = smaller(found.right_until, progress->right_until);
      const bool is_precise = slot.guide.rung > 0;
      *progress = {is_precise ? slot.guide.orbits[0] : slot.progress.orbit,
                   found.right_until,
                   progress->goal,
                   slot.rung,
                   slot.guide.rung,
                   slot.is_careful};
    }
    if (is_rk4()) {
      Findings own = compared(spec_, slot.job.setup, row, row_of(slot), found);
      own.health = slot.rk4_health;
      const bool is_right =
          own.health.failure == Failure::none && own.is_sure() &&
          (spec_.outputs->checks.aim < Outputs::Aim::history || own.right_until == infinity);
      is_refined = mode_ >= Mode::refine && !is_right;
      if (is_refined) {
        copy(row_of(slot), row);
      } else {
        found = own;
      }
    }
    write_verdict(spec_, found, is_refined, row);
    row.close(found.health);
    slot.stage.reset();
    if (slot.guide.waypoints.capacity() > 1024) slot.guide.waypoints = std::vector<Waypoint>();
    idle_.push_back(&slot);
  }

  void copy(const Row& from, const Row& to) const {
    for (std::size_t i = 0; i < spec_.outputs->variables.size(); ++i)
      std::ranges::copy(from[Output{i}], to[Output{i}].begin());
  }

  const Isa& isa_;
  KernelSpec spec_;
  Mode mode_;
  Integrator taylor_;  ///< The config's, or the one that checks its RK4.
  int first_rung_;
  std::array<Line, 2 * (2 + rungs.size())> lines_;
  Line* full_line_ = nullptr;  ///< The last that has no room.
  std::size_t waiting_ = 0;    ///< In all lines.
  std::list<Slot> slots_;
  std::vector<Slot*> idle_;
  std::vector<Attempt*> done_;
};

}  // namespace

std::unique_ptr<Kernel> make_kernel(const Isa& isa, const KernelSpec& spec) {
  const bool is_plain =
      spec.verify.mode_for(spec.integrator) == Mode::no && spec.integrator.limbs == 1;
  if (is_plain || !spec.request.measure->is_verifiable) return isa.make_kernel(spec);
  return std::make_unique<Ladder>(isa, spec);
}

}  // namespace dpchaos::detail
