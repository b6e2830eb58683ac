# How long until either arm first goes over the top, for every pair of starting
# angles. The pendulum has unit point masses and lengths, and is released from rest.
sweep:
  theta1: {from: -pi, to: pi, count: 1024}
  theta2: {from: -pi, to: pi, count: 1024}
duration: 100
measure: flip
