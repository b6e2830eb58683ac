#include "kernel/verified.hpp"

#include <algorithm>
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
  VerifiedKernel(const Isa& isa, const KernelSpec& spec, const VerifiableOutputs& outputs,
                 const Verify& verify)
      : request_(spec.request),
        out_(outputs),
        within_(verify.within),
        may_refine_(verify.refine && !spec.integrator.double_double),
        variables_(outputs.variables),
        health_(variables_) {
    const auto add = [&](Stage stage, const Integrator& integrator) {
      KernelSpec own = spec;
      own.integrator = integrator;
      own.bounded = stage != coarse && integrator.is_limited_by_rounding();
      lines_[stage] = {isa.make_kernel(own), own.bounded};
    };
    const Integrator& given = spec.integrator;
    add(coarse, given);
    add(fine, given.finer());
    if (!lines_[fine].bounded && !given.double_double)
      add(witness, given.best_in_double(spec.forces));
    if (!lines_[fine].bounded || !given.double_double)
      add(precise, given.refined(spec.forces).finer());
    if (may_refine_) add(precise_coarse, given.refined(spec.forces));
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
    bool bounded = false;
    std::deque<Slot*> waiting{};

    [[nodiscard]] bool full() const { return kernel && !kernel->has_room(); }
    [[nodiscard]] bool busy() const { return kernel && kernel->busy(); }
  };

  void launch(Slot& slot) {
    const Line& line = lines_[slot.stage];
    Table& table = slot.tables[slot.stage];
    if (table.columns.empty()) table.on_complete = [this, &slot] { done_.push_back(&slot); };
    table.health = health_;
    table.columns.resize(variables_.size());
    for (std::size_t i = 0; i < variables_.size(); ++i) {
      Table::Column& column = table.columns[i];
      column.width = variables_[i].axis.empty() ? 1 : request_.sample_count();
      column.values.assign(column.width, variables_[i].origin == of_integration ? 0 : not_a_number);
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
            within_};
  }

  /// Weighs the run that has just ended, and closes the job's row if no other is needed.
  Stage next_stage(Slot& slot) {
    const Stage stage = slot.stage;
    if (stage == coarse) return fine;
    if (stage == precise_coarse) {
      slot.claimed = out_.agreed_until(comparison(slot, precise, precise_coarse));
      slot.proved = out_.proved_until(comparison(slot, precise, precise));
      return close(slot, precise, precise_coarse);
    }
    if (stage == fine) slot.claimed = out_.agreed_until(comparison(slot, fine, coarse));
    if (lines_[stage].bounded) {
      slot.proved = larger(slot.proved, out_.proved_until(comparison(slot, fine, stage)));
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
    const Row kept{&slot.tables[stored]};
    for (std::size_t i = 0; i < out_.stored_count; ++i)
      std::ranges::copy(kept[Output{i}], row[Output{i}].begin());
    out_.report(comparison(slot, stored, other), smaller(slot.claimed, slot.proved), row);
    if (out_.refined) row.set(out_.refined, stored == precise ? 1 : 0);
    row.close(kept.health());
    return finished;
  }

  Request request_;
  const VerifiableOutputs& out_;
  double within_;
  bool may_refine_;
  std::vector<Variable> variables_;  ///< Of a slot's tables.
  HealthOutputs health_;
  std::array<Line, finished> lines_;
  std::list<Slot> slots_;
  std::vector<Slot*> idle_;
  std::vector<Slot*> done_;
};

}  // namespace

void VerifiableOutputs::complete_verification(const Request& request, const Verify& settings,
                                              Output verdict) {
  verify = settings;
  for (std::size_t i = 0; i < variables.size(); ++i) {
    if (i != verdict.column) variables[i].trusted_by = variables[verdict.column].name;
  }
  if (!settings.refine) return;
  refined = declare({.name = request.measure->name + "_refined",
                     .units = "1",
                     .long_name = "whether it was computed again in double-double",
                     .codes = {"no", "yes"},
                     .role = Role::detail});
}

std::unique_ptr<Kernel> make_kernel(const Isa& isa, const KernelSpec& spec) {
  const auto* outputs = dynamic_cast<const VerifiableOutputs*>(spec.outputs.get());
  if (outputs == nullptr || !outputs->verify) return isa.make_kernel(spec);
  return std::make_unique<VerifiedKernel>(isa, spec, *outputs, *outputs->verify);
}

}  // namespace dpchaos::detail
