# For dpchaos film: each pixel is a pendulum that is released from its two angles.
sweep:
  theta1: {from: -pi, to: pi, count: 1080}
  theta2: {from: -pi, to: pi, count: 1080}
duration: 20
measure:
  trajectory: {every: 5, variables: [theta1, theta2]}
