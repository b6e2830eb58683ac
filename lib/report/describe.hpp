// A run in words.
#pragma once

#include "store/unfinished.hpp"
#include "sweep/run.hpp"
#include "text/text.hpp"

namespace dpchaos::detail {

/// The shape, and the parameters that all starts share.
std::string pendulum_text(const Run& run);
/// The same for the drive. It may be empty.
std::string drive_text(const Run& run);
/// Empty if the starts are on no section.
std::string section_text(const Run& run);

/// Lines on the pendulum, the starts, the integrator and the measures.
std::string describe(const Run& run);

/// What is being run, and what is missing of its result.
std::string describe(const Unfinished& part);

/// The keys that set the accuracy of the run's integrators.
std::string accuracy_keys(const Run& run);

}  // namespace dpchaos::detail
