// Any text is refused, or is a formula whose bounds hold its values and whose parity is true.
#include <cstdlib>
#include <stdexcept>

#include "numeric/interval.hpp"
#include "numeric/parity.hpp"
#include "text/numbers.hpp"

using namespace dpchaos::detail;

extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
  Formula formula;
  try {
    const std::string_view text(data, size);
    const Names names{"x", "y"};
    const bool is_condition = text.find_first_of("<>") != std::string_view::npos;
    formula =
        (is_condition ? parse_condition(text, names) : parse_number(text, "rad", names)).formula;
  } catch (const std::invalid_argument&) {
    return 0;
  }
  const Interval bounds = formula.evaluate(
      [](std::size_t name) { return name == 0 ? Interval(-2, 2) : Interval(0.5, 3); });
  const Parity parity =
      formula.evaluate([](std::size_t name) { return Parity(name != 0, name == 0); });
  const auto at = [&](double x, double y) {
    return formula.evaluate([&](std::size_t name) { return name == 0 ? x : y; });
  };
  for (const double x : {0.0, 0.3, 1.0, 2.0}) {
    for (const double y : {0.5, 1.0, 2.7, 3.0}) {
      const double value = at(x, y);
      const double mirrored = at(-x + 0.0, y);
      if (bounds.is_finite() && !(bounds.has(value) && bounds.has(mirrored))) std::abort();
      if (!std::isfinite(value + mirrored)) continue;
      if ((parity.even && mirrored != value) || (parity.odd && mirrored != -value)) std::abort();
    }
  }
  return 0;
}
