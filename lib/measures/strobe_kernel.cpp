#include "kernel/cycles.hpp"
#include "measures/strobe.hpp"
#include "numeric/block.hpp"

namespace dpchaos::detail {
namespace {

template <class Number>
class StrobeKernel final : public LaneKernel<Strobe, Number> {
 public:
  explicit StrobeKernel(const KernelSpec& spec)
      : LaneKernel<Strobe, Number>(spec),
        cycles_(this->orbits, spec.request.option<double>("transient"),
                static_cast<std::size_t>(spec.request.option<std::int64_t>("points"))) {}

 private:
  void begin(std::size_t lane, const Job& job) override {
    cycles_.restart(lane, job.setup.drive.frequency, job.setup.drive.phase);
  }

  std::uint64_t observe() override {
    cycles_.visit(
        this->running(), [this](const StateOf<double>& state, std::size_t lane, std::size_t index) {
          for (std::size_t i = 0; i < state.size; ++i)
            this->rows[lane][this->out.state[i]][index] = i < 2 ? wrapped(state[i]) : state[i];
        });
    return cycles_.finished();
  }

  Cycles<Number> cycles_;
};

}  // namespace

std::unique_ptr<Kernel> Strobe::kernel(const KernelSpec& spec) {
  if (spec.integrator.double_double)
    return std::make_unique<StrobeKernel<DoubleDouble<Block>>>(spec);
  return std::make_unique<StrobeKernel<Block>>(spec);
}

}  // namespace dpchaos::detail
