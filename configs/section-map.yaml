# The largest Lyapunov exponent over a Poincaré section at one energy: islands in a chaotic sea.
section: {energy: 15, arm: 1, at: 0, direction: forward}
sweep:
  theta2: {from: -2.3, to: 2.3, count: 240}
  momentum2: {from: -5.7, to: 5.7, count: 240}
duration: 200
measure: lyapunov
