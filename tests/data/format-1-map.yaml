# A mirrored, verified map of several tiles. The stored files beside it are never made again.
sweep:
  theta1: {from: -3.1, to: 3.1, count: 41}
  theta2: {from: -3, to: 3, count: 31}
duration: 40
measure: flip
cases:
  taylor: {}
  rk4: {integrator: {dt: 0.0005}}
verify: refine
