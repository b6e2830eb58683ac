# How fast an energy shell empties by flips. An arm can go over from 19.62 J on.
sweep:
  energy: [21, 23, 26, 32]
ensemble: {count: 2000, seed: 1}
duration: 60
measure: flip
