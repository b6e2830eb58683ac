// `dpchaos run` under mpirun. The command hands over to this program, so that a plain run never
// loads MPI.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include "dpchaos/commands.hpp"
#include "dpchaos/launcher.hpp"
#include "exit_status.hpp"
#include "mpi/ranks.hpp"
#include "numeric/checksum.hpp"

namespace dpchaos::mpi {
namespace {

bool all_ranks_agree(std::span<char*> arguments) {
  const long own = detail::checksum(fmt::format("{}", fmt::join(arguments, "\n")));
  std::array<long, 2> extremes{own, -own};
  MPI_Allreduce(MPI_IN_PLACE, extremes.data(), 2, MPI_LONG, MPI_MAX, MPI_COMM_WORLD);
  return extremes[0] == -extremes[1];
}

bool all_ranks_have_shards(std::span<char*> arguments) {
  int all = command::asks_for_shard(arguments) ? 1 : 0;
  MPI_Allreduce(MPI_IN_PLACE, &all, 1, MPI_INT, MPI_MIN, MPI_COMM_WORLD);
  return all == 1;
}

int run_rank(int argc, char** argv) {
  int threading = 0;
  MPI_Init_thread(&argc, &argv, MPI_THREAD_SERIALIZED, &threading);
  Ranks ranks;
  const bool agreed = all_ranks_agree({argv + 1, argv + argc});
  const bool suits = ranks.size >= command::launched_ranks() && threading >= MPI_THREAD_SERIALIZED;
  if (!(agreed && suits) && all_ranks_have_shards({argv + 1, argv + argc})) {
    MPI_Finalize();
    return command::dispatch(argc, argv, detail::compute_records);
  }
  const int status = command::exit_status([&] {
    if (ranks.rank > 0) {
      ranks.help();
      return 0;
    }
    if (!suits) {
      throw InputError(
          "this build's MPI does not suit this launcher, or allows no threads; build again with "
          "the cluster's");
    }
    if (!agreed) throw InputError("all ranks share one run, so they must have the same arguments");
    return command::dispatch(argc, argv, std::bind_front(&Ranks::compute, &ranks));
  });
  // A rank that leaves without MPI_Finalize makes the launcher end the others.
  if (ranks.rank == 0 ? !ranks.dismiss() : status != 0) std::_Exit(status);
  MPI_Finalize();
  return status;
}

}  // namespace
}  // namespace dpchaos::mpi

int main(int argc, char** argv) {
  return dpchaos::command::exit_status([&] { return dpchaos::mpi::run_rank(argc, argv); });
}
