#pragma once

#include <string>

namespace dpchaos::detail {

/// Explains every key, measure and variable that has this name, or a path such as integrator.dt.
/// Without a word, it lists a config's sections and the measures. Throws InputError.
std::string help_for(const std::string& word);

}  // namespace dpchaos::detail
