#include "sweep/ties.hpp"

#include <algorithm>

#include "numeric/fast_fma.hpp"

namespace dpchaos::detail {

std::vector<Key> Tie::inputs() const {
  std::vector<Key> keys = needs;
  for (const std::size_t name : formula.names()) keys.push_back(static_cast<Key>(name));
  return keys;
}

double Tie::value_in(const Setup& setup) const {
  if (solve) return canonical(solve(setup));
  return canonical(with_fast_fma([&] {
    return formula.evaluate([&](std::size_t name) { return setup[static_cast<Key>(name)]; });
  }));
}

const Tie* find_tie(const Ties& ties, Key key) {
  const auto found = std::ranges::find(ties, key, &Tie::key);
  return found == ties.end() ? nullptr : &*found;
}

Ties in_order(Ties ties) {
  Ties ordered;
  const auto is_ready = [&](const Tie& tie) {
    return std::ranges::none_of(tie.inputs(),
                                [&](Key key) { return find_tie(ties, key) != nullptr; });
  };
  for (Ties::iterator next; (next = std::ranges::find_if(ties, is_ready)) != ties.end();
       ties.erase(next))
    ordered.push_back(*next);
  return ordered;
}

void apply_ties(const Ties& ties, Setup& setup) {
  for (const Tie& tie : ties) setup[tie.key] = tie.value_in(setup);
}

}  // namespace dpchaos::detail
