#include "sweep/worker.hpp"

#include "kernel/ladder.hpp"

namespace dpchaos::detail {

void Worker::work(const Plan& plan, const Isa& isa, Dispatcher& dispatcher) {
  while (!dispatcher.stopped()) {
    if (fill()) {
      advance(false);
    } else if (const Dispatcher::Claim claim = dispatcher.claim(!busy()); claim.tile != nullptr) {
      take(plan, isa, claim, dispatcher);
    } else if (busy()) {
      advance(true);
    } else {
      break;
    }
  }
  retire_kernels();
}

void Worker::take(const Plan& plan, const Isa& isa, const Dispatcher::Claim& claim,
                  Dispatcher& dispatcher) {
  const Integrator integrator = plan.run().integrator_of(plan.case_of(*claim.tile));
  if (feeds_.empty() || integrator != integrator_) {
    while (busy() && !dispatcher.stopped()) advance(true);
    retire_kernels();
    integrator_ = integrator;
    for (std::size_t i = 0; i < plan.run().requests.size(); ++i) {
      feeds_.push_back(
          {make_kernel(isa, plan.kernel_spec(i, integrator)), plan.layout().first_column[i]});
    }
  }
  jobs_.clear();
  for (std::size_t row = claim.first; row < claim.end; ++row) {
    jobs_.push_back(plan.job(*claim.tile, row));
  }
  for (Feed& feed : feeds_) feed.next_job = 0;
}

bool Worker::fill() {
  bool waiting = false;
  for (Feed& feed : feeds_) {
    for (; feed.next_job < jobs_.size() && feed.kernel->has_room(); ++feed.next_job) {
      Job& job = jobs_[feed.next_job];
      job.row.first_column = feed.first_column;
      job.is_off_section ? job.row.close({.energy_error = not_a_number}) : feed.kernel->start(job);
      ++jobs_started_;
    }
    waiting = waiting || feed.next_job < jobs_.size();
  }
  return waiting;
}

void Worker::advance(bool all) {
  for (Feed& feed : feeds_) {
    if (all ? feed.kernel->busy() : feed.next_job < jobs_.size()) feed.kernel->advance();
  }
  if (++advances_ % 64 != 0) return;
  auto done = static_cast<double>(jobs_started_);
  for (const Feed& feed : feeds_) done -= feed.kernel->left_to_do();
  jobs_done.store(done, std::memory_order_relaxed);
}

bool Worker::busy() const {
  return std::ranges::any_of(feeds_, [](const Feed& feed) { return feed.kernel->busy(); });
}

void Worker::retire_kernels() {
  if (!busy()) jobs_done = static_cast<double>(jobs_started_);
  for (const Feed& feed : feeds_) {
    useful_steps += feed.kernel->useful_steps;
    possible_steps += feed.kernel->possible_steps;
  }
  feeds_.clear();
}

}  // namespace dpchaos::detail
