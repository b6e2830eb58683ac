// One thread's part of a run: it keeps the lanes of a kernel for each measure filled.
#pragma once

#include "kernel/isa.hpp"
#include "sweep/dispatcher.hpp"

namespace dpchaos::detail {

class alignas(64) Worker {
 public:
  /// Works until the dispatcher has no more or is stopped.
  void work(const Plan& plan, const Isa& isa, Dispatcher& dispatcher);

  /// Starts times measures done so far, the running ones in part. Any thread may read it.
  std::atomic<double> jobs_done = 0;
  std::uint64_t useful_steps = 0;
  std::uint64_t possible_steps = 0;

 private:
  struct Feed {
    std::unique_ptr<Kernel> kernel;
    std::size_t first_column = 0;
    std::size_t next_job = 0;
  };

  void take(const Plan& plan, const Isa& isa, const Dispatcher::Claim& claim,
            Dispatcher& dispatcher);
  /// Starts waiting jobs on free lanes. Returns whether any still wait.
  bool fill();
  /// Advances the kernels for which jobs wait, or with `all` every busy one.
  void advance(bool all);
  [[nodiscard]] bool busy() const;
  void retire_kernels();

  std::vector<Feed> feeds_;
  std::vector<Job> jobs_;
  Integrator integrator_;
  std::size_t jobs_started_ = 0;
  std::size_t advances_ = 0;
};

}  // namespace dpchaos::detail
