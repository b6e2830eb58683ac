# How the exponent depends on the share of a fixed total mass of 2 kg that is in the lower bob.
sweep:
  theta1: {from: 30 deg, to: 179 deg, count: 150}
  ratio: {from: 0.01, to: 100, count: 100, scale: log}
pendulum: {m1: 2 / (1 + ratio), m2: 2 - m1}
duration: 60
measure: lyapunov
