# Sections at four energies, with each orbit's exponent to colour them by.
sweep:
  energy_ratio: [0.1, 0.2, 0.3, 3]
ensemble: {count: 48, seed: 1}
measure:
  poincare: {duration: 3000, points: 800}
  lyapunov: {duration: 1000}
