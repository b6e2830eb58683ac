#include "measures/verified.hpp"

#include <deque>
#include <list>
#include <utility>

namespace dpchaos::detail {
namespace {

/// The runs that a job may need, in the order in which it needs them.
enum Stage : std::size_t {
  coarse,          ///< The config's integrator.
  fine,            ///< A finer one, whose values are stored.
  witness,         ///< The best in double precision, to check an integrator that is less accurate.
  precise,         ///< The best in double-double. It checks too, or else its values are stored.
  precise_coarse,  ///< What `precise` is compared with when its values are stored.
  finished,
};

/// A job passes through a line of kernels, each of which waits until its lanes are full.
///
/// Two runs that agree make a claim, which counts only as far as a run with an error bound proves
/// it. So a value that is right is kept whichever run it took to prove that.
class VerifiedKernel final : public Kernel {
 public:
  VerifiedKernel(const Isa& isa, const KernelSpec& spec)
      : request_(spec.request),
        verification_(spec.request.measure->verification),
        verify_(spec.verify.value_or(Verify())),
        own_count_(spec.variables.size() -
                   verification_variables(*request_.measure, verify_).size()),
        may_refine_(verify_.refine && !spec.integrator.double_double) {
    const auto add = [&](Stage stage, const Integrator& integrator) {
      KernelSpec own = spec;
      own.variables.resize(own_count_);
      own.integrator = integrator;
      own.bounded = stage != coarse && integrator.is_limited_by_rounding();
      if (own.bounded) std::ranges::copy(verification_.bounds, std::back_inserter(own.variables));
      lines_[stage] = {isa.make_kernel(own), own.variables, own.bounded};
    };
    const Integrator& given = spec.integrator;
    add(coarse, given);
    add(fine, given.finer());
    if (!lines_[fine].bounded && !given.double_double) add(witness, given.best_in_double());
    if (!lines_[fine].bounded || !given.double_double) add(precise, given.refined().finer());
    if (may_refine_) add(precise_coarse, given.refined());
  }

  [[nodiscard]] bool has_room() const override { return std::ranges::none_of(lines_, &Line::full); }
  [[nodiscard]] bool busy() const override { return idle_.size() < slots_.size(); }

  void start(const Job& job) override {
    if (idle_.empty()) idle_.push_back(&slots_.emplace_back());
    Slot* slot = idle_.back();
    idle_.pop_back();
    slot->job = job;
    slot->stage = coarse;
    slot->claimed = request_.duration;
    slot->proved = 0;
    lines_[coarse].waiting.push_back(slot);
    move_on();
  }

  /// The last kernel that is full, or else, as the work runs out, the first that has any.
  void advance() override {
    const auto full = std::find_if(lines_.rbegin(), lines_.rend(), std::mem_fn(&Line::full));
    Kernel& kernel =
        *(full != lines_.rend() ? *full : *std::ranges::find_if(lines_, &Line::busy)).kernel;
    kernel.advance();
    useful_steps += std::exchange(kernel.useful_steps, 0);
    possible_steps += std::exchange(kernel.possible_steps, 0);
    move_on();
  }

  /// Each stage counts as half of what was left before it.
  [[nodiscard]] double left_to_do() const override {
    double left = 0;
    for (const Slot& slot : slots_)
      left += slot.stage == finished ? 0 : std::ldexp(0.5, -static_cast<int>(slot.stage));
    for (std::size_t i = 0; i < lines_.size(); ++i) {
      if (lines_[i].busy())
        left += std::ldexp(lines_[i].kernel->left_to_do() / 2, -static_cast<int>(i));
    }
    return left;
  }

 private:
  /// A job, with a table of one row for each of its runs.
  struct Slot {
    Job job;
    Stage stage = finished;
    double claimed = 0;  ///< The time until which two runs agree, in s.
    double proved = 0;   ///< The time until which the finer one is known to be right.
    std::array<Table, finished> tables;
    std::array<StateOf<double>, finished> ends{};
  };

  struct Line {
    std::unique_ptr<Kernel> kernel;  ///< Null if this config never needs the stage.
    std::vector<Variable> variables;
    bool bounded = false;
    std::deque<Slot*> waiting{};

    [[nodiscard]] bool full() const { return kernel && !kernel->has_room(); }
    [[nodiscard]] bool busy() const { return kernel && kernel->busy(); }
  };

  void launch(Slot& slot) {
    const Line& line = lines_[slot.stage];
    Table& table = slot.tables[slot.stage];
    if (table.columns.empty()) table.on_complete = [this, &slot] { done_.push_back(&slot); };
    table.columns.resize(line.variables.size() + Table::energy_error, {1, {}});
    for (std::size_t i = 0; i < table.columns.size(); ++i) {
      const bool is_health = i >= line.variables.size();
      Table::Column& column = table.columns[i];
      column.width = is_health || line.variables[i].axis.empty() ? 1 : request_.sample_count();
      column.values.assign(column.width, is_health ? 0 : not_a_number);
    }
    table.pending = 1;
    line.kernel->start({.setup = slot.job.setup,
                        .center = slot.job.center,
                        .row = {&table},
                        .end = &slot.ends[slot.stage],
                        .needed_until = may_refine_ ? request_.duration : slot.claimed});
  }

  void move_on() {
    do {
      for (Slot* slot : done_) {
        slot->stage = next_stage(*slot);
        if (slot->stage == finished) {
          idle_.push_back(slot);
        } else {
          lines_[slot->stage].waiting.push_back(slot);
        }
      }
      done_.clear();
      for (Line& line : lines_) {
        for (; !line.waiting.empty() && !line.full(); line.waiting.pop_front())
          launch(*line.waiting.front());
      }
    } while (!done_.empty());
  }

  [[nodiscard]] Comparison comparison(Slot& slot, Stage stored, Stage other) const {
    return {{{&slot.tables[stored]}, slot.ends[stored]},
            {{&slot.tables[other]}, slot.ends[other]},
            slot.job.setup,
            request_,
            verify_.within};
  }

  /// Weighs the run that has just ended, and closes the job's row if no other is needed.
  Stage next_stage(Slot& slot) {
    const Stage stage = slot.stage;
    if (stage == coarse) return fine;
    if (stage == precise_coarse) {
      slot.claimed = verification_.agreed_until(comparison(slot, precise, precise_coarse));
      slot.proved = verification_.proved_until(comparison(slot, precise, precise));
      return close(slot, precise, precise_coarse);
    }
    if (stage == fine) slot.claimed = verification_.agreed_until(comparison(slot, fine, coarse));
    if (lines_[stage].bounded) {
      slot.proved = larger(slot.proved, verification_.proved_until(comparison(slot, fine, stage)));
    }
    if (may_refine_ && slot.claimed < request_.duration)
      return stage == precise ? precise_coarse : precise;
    if (slot.proved >= slot.claimed) return close(slot, fine, coarse);
    for (const Stage next : {witness, precise, precise_coarse}) {
      if (next > stage && lines_[next].kernel) return next;
    }
    return close(slot, fine, coarse);
  }

  Stage close(Slot& slot, Stage stored, Stage other) {
    const Row& row = slot.job.row;
    Table& table = slot.tables[stored];
    for (std::size_t i = 0; i < own_count_; ++i)
      std::ranges::copy(table.columns[i].values, row[i].begin());
    const Row out{row.table, row.index, row.first_column + own_count_};
    verification_.report(comparison(slot, stored, other), smaller(slot.claimed, slot.proved), out);
    if (verify_.refine) out.set(verification_.variables.size(), stored == precise ? 1 : 0);
    row.close({table.health(Table::energy_error, 0),
               static_cast<Failure>(table.health(Table::failure, 0))});
    return finished;
  }

  Request request_;
  const Verification& verification_;
  Verify verify_;
  std::size_t own_count_;  ///< Of the measure's variables, without those that `verify` adds.
  bool may_refine_;
  std::array<Line, finished> lines_;
  std::list<Slot> slots_;
  std::vector<Slot*> idle_;
  std::vector<Slot*> done_;
};

}  // namespace

std::vector<Variable> verification_variables(const Measure& measure, const Verify& verify) {
  std::vector<Variable> variables = measure.verification.variables;
  if (verify.refine && measure.verification) {
    variables.push_back({.name = measure.name + "_refined",
                         .units = "1",
                         .long_name = "whether it was computed again in double-double",
                         .codes = {"no", "yes"},
                         .role = Role::detail});
  }
  return variables;
}

std::unique_ptr<Kernel> make_kernel(const Isa& isa, const KernelSpec& spec) {
  if (!spec.verify || !spec.request.measure->verification) return isa.make_kernel(spec);
  return std::make_unique<VerifiedKernel>(isa, spec);
}

}  // namespace dpchaos::detail
