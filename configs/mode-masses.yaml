# The energy at which the fast mode changes its stability, as mass moves from one bob to the other.
sweep:
  m2: {from: 0.3, to: 1.8, count: 31}
pendulum: {m1: 2 - m2}
measure:
  family: {from: fast, energy: 30, points: 20}
