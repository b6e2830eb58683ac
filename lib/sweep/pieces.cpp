#include "sweep/pieces.hpp"

#include <atomic>
#include <future>

#include "kernel/isa.hpp"
#include "numeric/default_arithmetic.hpp"
#include "process/cores.hpp"

namespace dpchaos::detail {

void follow_pieces(const Pendulum& pendulum, std::span<const State> starts,
                   std::span<const Piece> pieces, double most_steps) {
  if (pieces.empty()) return;
  const Isa& isa = find_isa("auto");
  const KernelSpec spec{.integrator = {.tolerance = 1e-12, .max_steps = most_steps},
                        .forces = forces_of({pendulum}),
                        .has_directions = pieces[0].direction.has_value()};
  std::atomic<std::size_t> next = 0;
  const auto work = [&] {
    const DefaultArithmetic arithmetic;
    const std::unique_ptr<Kernel> kernel = isa.make_kernel(spec);
    for (std::size_t i = 0; (i = next++) < pieces.size();) {
      kernel->start({.setup = {pendulum, starts[i]}, .piece = &pieces[i]});
      if (!kernel->has_room()) kernel->advance();
    }
    while (kernel->busy()) kernel->advance();
  };
  std::vector<std::future<void>> helpers(std::min(default_threads() - 1, pieces.size() / 32));
  for (auto& helper : helpers) helper = std::async(std::launch::async, work);
  work();
  for (auto& helper : helpers) helper.get();
}

}  // namespace dpchaos::detail
