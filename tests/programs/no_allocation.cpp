// Prints how often the first step allocates and how often the next 100 do, on arrays and on
// vectors.
#include <cstdio>
#include <cstdlib>
#include <dpchaos/equations.hpp>
#include <dpchaos/rk4.hpp>
#include <vector>

namespace {
int allocations = 0;
}

void* operator new(std::size_t size) {
  ++allocations;
  return std::malloc(size);
}
void operator delete(void* memory) noexcept { std::free(memory); }
void operator delete(void* memory, std::size_t /*size*/) noexcept { std::free(memory); }

template <class Vector>
void count(Vector x) {
  const dpchaos::Equations system({});
  dpchaos::Rk4<Vector> stepper;
  for (const int steps : {1, 100}) {
    allocations = 0;
    for (int step = 0; step < steps; ++step) stepper.do_step(system, x, 0, 0.01);
    std::printf("%d ", allocations);
  }
}

int main() {
  count(std::array<double, 4>{2, 2, 0, 0});
  count(std::vector<double>{2, 2, 0, 0});
}
