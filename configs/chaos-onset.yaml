# The chaotic share of each energy shell, over the energies of slow-mode.yaml and fast-mode.yaml.
sweep:
  energy: {from: 2.5, to: 55, count: 22}
ensemble: {count: 160, seed: 1}
integrator: {tolerance: 1.0e-10}
measure: chaos
