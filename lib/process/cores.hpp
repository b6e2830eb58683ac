// The processors that this process may use.
#pragma once

#include <cstddef>

namespace dpchaos::detail {

/// OpenMP's, unless this thread has set another number.
std::size_t default_threads();
void set_default_threads(std::size_t count);

/// How many processors the launcher or the batch system has left to this process.
std::size_t usable_processors();

/// Call this before becoming another program. With OMP_PROC_BIND or OMP_PLACES, OpenMP has pinned
/// this thread to one place, and the next program would take that for the whole machine. It gets
/// all the places instead, and does not pin, because ranks that share a machine would all pick the
/// first.
void unpin_for_exec();

}  // namespace dpchaos::detail
