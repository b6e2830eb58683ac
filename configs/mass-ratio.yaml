# For dpchaos film --over m2: how the flip map changes as the lower bob gets heavier.
sweep:
  theta1: {from: -pi, to: pi, count: 512}
  theta2: {from: -pi, to: pi, count: 512}
  m2: {from: 0.1, to: 10, count: 120, scale: log}
duration: 30
measure: flip
