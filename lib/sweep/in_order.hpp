#pragma once

#include <deque>
#include <future>

#include "process/cores.hpp"

namespace dpchaos::detail {

/// Calls `make(i)` for each i below `count` on all cores, and `use(i, made)` in order on the
/// calling thread. Only a few results exist at a time. What either throws is thrown from here.
template <class Make, class Use>
void make_in_order(std::size_t count, const Make& make, const Use& use) {
  const std::size_t ahead = count > 1 && default_threads() > 1 ? default_threads() + 1 : 0;
  std::deque<std::future<decltype(make(count))>> coming;
  for (std::size_t used = 0, next = 0; used < count; ++used, coming.pop_front()) {
    for (; next < count && coming.size() <= ahead; ++next)
      coming.push_back(
          std::async(ahead > 0 ? std::launch::async : std::launch::deferred, make, next));
    use(used, coming.front().get());
  }
}

}  // namespace dpchaos::detail
