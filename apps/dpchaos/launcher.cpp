#include "launcher.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>

#include "process/cores.hpp"

namespace dpchaos::command {
namespace {

/// The first of these variables that is set, as a number; else 0.
long first_number(std::initializer_list<const char*> names) {
  for (const char* name : names) {
    if (const char* text = std::getenv(name)) return std::strtol(text, nullptr, 10);
  }
  return 0;
}

bool has_pmix() { return std::getenv("PMIX_RANK") != nullptr; }

/// Only Open MPI's and MPICH's own launchers say this.
long ranks_on_this_machine() {
  return first_number({"OMPI_COMM_WORLD_LOCAL_SIZE", "MPI_LOCALNRANKS"});
}

}  // namespace

long launched_ranks() {
  // Slurm also sets its count for tasks that know nothing of each other.
  return first_number(
      {"OMPI_COMM_WORLD_SIZE", "PMI_SIZE", has_pmix() ? "SLURM_STEP_NUM_TASKS" : ""});
}

bool asks_for_shard(std::span<char*> arguments) {
  return std::ranges::any_of(arguments, [](std::string_view argument) {
    return argument == "--shard" || argument.starts_with("--shard=");
  });
}

bool may_share_run(std::span<char*> arguments) {
  // With MpiDefault=pmi2, srun sets PMI_SIZE for every task, and an MPI without PMI would abort.
  const bool is_meant_for_mpi = ranks_on_this_machine() > 0 || has_pmix();
  return launched_ranks() > 1 && (is_meant_for_mpi || !asks_for_shard(arguments));
}

detail::Names binding_warnings(std::size_t threads) {
  const auto usable = static_cast<long>(detail::usable_processors());
  const long ranks = ranks_on_this_machine() > 0 ? ranks_on_this_machine() : launched_ranks();
  const long machine = sysconf(_SC_NPROCESSORS_ONLN);
  const long wanted = threads > 0 ? static_cast<long>(threads) : first_number({"OMP_NUM_THREADS"});
  // One core has two processors if it runs two threads.
  if (ranks == 0 || usable > 2 || usable * ranks >= machine || (wanted > 0 && wanted <= usable))
    return {};
  return {fmt::format(
      "each rank is bound to {} of this machine's {} processors; give mpirun --bind-to none, or "
      "srun --cpus-per-task",
      usable, machine)};
}

}  // namespace dpchaos::command
