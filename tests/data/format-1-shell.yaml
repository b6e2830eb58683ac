# Seeded energy shells. The stored files beside it are never made again.
pendulum: {shape: rod}
sweep:
  energy_ratio: [0.05, 0.5, 1.5]
ensemble: {count: 40, seed: 3}
measure:
  chaos: {duration: 100}
  lyapunov: {duration: 10, method: two-orbit}
  poincare: {duration: 20000, points: 3}
