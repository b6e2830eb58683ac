# A section with the periodic orbits that its starts follow. Stable ones lie inside the islands, and
# unstable ones between them.
ensemble: {count: 64, energy: 11, seed: 1}
measure:
  poincare: {duration: 1500, points: 600}
  periodic: {duration: 9}
