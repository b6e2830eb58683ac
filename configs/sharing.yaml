# How the two bobs share the kinetic energy, from gentle swings to fast rotations.
sweep:
  energy_ratio: {from: 0.05, to: 4, count: 40}
ensemble: {count: 24, seed: 1}
duration: 1000
measure:
  observe:
    upper: {mean: kinetic_energy1}
    lower: {mean: kinetic_energy2}
