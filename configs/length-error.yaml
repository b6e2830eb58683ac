# For each release, how long a model stays right if its lower arm is 1% too long.
sweep:
  theta1: {from: -pi, to: pi, count: 256}
  theta2: {from: -pi, to: pi, count: 256}
duration: 30
measure:
  divergence: {perturb: {l2: 1%}, threshold: 0.5, metric: angles}
