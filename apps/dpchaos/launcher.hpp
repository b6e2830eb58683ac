// What mpirun, mpiexec and srun tell the programs that they start.
#pragma once

#include <span>

#include "text/text.hpp"

namespace dpchaos::command {

/// How many ranks a launcher says that it has started; 0 without one.
long launched_ranks();

bool asks_for_shard(std::span<char*> arguments);

/// Whether this process should try to join the other ranks.
bool may_share_run(std::span<char*> arguments);

/// Says so if the launcher has left most of the machine unused. `threads` is 0 unless it was given.
detail::Names binding_warnings(std::size_t threads);

}  // namespace dpchaos::command
