# The share of each energy shell that is chaotic. Order returns at high energy, where gravity hardly
# matters and the angular momentum is almost kept.
sweep:
  energy_ratio: {from: 0.03, to: 30, count: 19, scale: log}
ensemble: {count: 250, seed: 1}
integrator: {tolerance: 1.0e-10}
measure: chaos
