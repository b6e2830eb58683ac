#include "process/cores.hpp"

#include <omp.h>

#include <cstdlib>
#include <vector>

#include "process/system.hpp"

namespace dpchaos::detail {

std::size_t default_threads() { return static_cast<std::size_t>(omp_get_max_threads()); }

void set_default_threads(std::size_t count) { omp_set_num_threads(static_cast<int>(count)); }

std::size_t usable_processors() { return static_cast<std::size_t>(omp_get_num_procs()); }

void unpin_for_exec() {
  std::vector<int> all;
  for (int place = 0; place < omp_get_num_places(); ++place) {
    std::vector<int> processors(static_cast<std::size_t>(omp_get_place_num_procs(place)));
    omp_get_place_proc_ids(place, processors.data());
    all.insert(all.end(), processors.begin(), processors.end());
  }
  if (!all.empty()) run_on(all);
  for (const char* name : {"OMP_PROC_BIND", "OMP_PLACES", "GOMP_CPU_AFFINITY"}) unsetenv(name);
}

}  // namespace dpchaos::detail
