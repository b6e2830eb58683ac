#include "kernel/cycles.hpp"
#include "measures/strobe.hpp"
#include "numeric/block.hpp"

namespace dpchaos::detail {
namespace {

class StrobeKernel final : public LaneKernel<Strobe, Block> {
 public:
  explicit StrobeKernel(const KernelSpec& given)
      : LaneKernel(given),
        cycles_(orbits, spec.request.option<double>("transient"),
                static_cast<std::size_t>(spec.request.option<std::int64_t>("points"))) {}

 private:
  void begin(std::size_t lane, const Job& job) override {
    cycles_.restart(lane, job.setup.drive.frequency, job.setup.drive.phase);
  }

  std::uint64_t observe() override {
    cycles_.visit(running(),
                  [this](const StateOf<double>& state, std::size_t lane, std::size_t index) {
                    for (std::size_t i = 0; i < state.size; ++i)
                      rows[lane][out.state[i]][index] = i < 2 ? wrapped(state[i]) : state[i];
                  });
    return cycles_.finished();
  }

  void finish(std::size_t lane) override { check.need_no_digits(lane); }

  Cycles<Block> cycles_;
};

}  // namespace

std::unique_ptr<Kernel> Strobe::kernel(const KernelSpec& spec) {
  return std::make_unique<StrobeKernel>(spec);
}

}  // namespace dpchaos::detail
