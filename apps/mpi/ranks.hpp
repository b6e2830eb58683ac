// One run on many ranks. Every rank asks rank 0 for tiles as it needs them, and sends them back
// packed. Rank 0 alone reads the config and writes files, on a thread beside its own workers.
#pragma once

#include "mpi/channel.hpp"
#include "store/tile_record.hpp"

namespace dpchaos::mpi {

class Ranks {
 public:
  /// Every rank must construct it, after MPI_Init_thread.
  Ranks();

  /// On rank 0, as detail::compute_records.
  detail::EngineReport compute(const detail::Plan& plan, const detail::EngineOptions& options,
                               const detail::RecordStamp& stamp, const detail::RecordSink& consume);
  /// On rank 0, at the end. False if a run was cut short, so that the ranks are still at work.
  bool dismiss();
  /// On the other ranks: helps with rank 0's run, if there is one.
  void help();

  int rank = 0;
  int size = 1;

 private:
  void work(const detail::Plan& plan, detail::EngineOptions options,
            const detail::RecordStamp& stamp);

  Channel channel_;
  std::size_t threads_ = 1;  ///< This rank's share of its machine.
  bool started_ = false;
  bool finished_ = false;
};

}  // namespace dpchaos::mpi
