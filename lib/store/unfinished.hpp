#pragma once

#include "sweep/run.hpp"
#include "sweep/shard.hpp"

namespace dpchaos::detail {

/// What a checkpoint or a shard tells of its run.
struct Unfinished {
  struct Progress {
    std::size_t tiles = 0;
    std::size_t all_tiles = 0;
    double seconds = 0;
  };

  std::string config;
  std::optional<Run> run{};  ///< Nothing for a checkpoint of another version.
  Shard shard{};
  std::optional<Progress> progress{};  ///< Nothing for a finished shard.
};

}  // namespace dpchaos::detail
