# How much of each energy shell is chaotic, and how fast, for three mass ratios.
sweep:
  energy_ratio: {from: 0.05, to: 20, count: 12, scale: log}
  m2: [0.3, 1, 3]
ensemble: {count: 100, seed: 1}
integrator: {tolerance: 1.0e-10}
measure:
  chaos:
  lyapunov: {duration: 300}
