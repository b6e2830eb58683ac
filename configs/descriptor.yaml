# A Lagrangian descriptor: a length of each orbit, over 3 s into its future and 3 s into its past.
start: {omega1: 1}
sweep:
  theta1: {from: -pi, to: pi, count: 200}
  theta2: {from: -pi, to: pi, count: 200}
duration: 3
measure:
  observe:
    time: both
    length: {integral: sqrt(omega1^2 + omega2^2)}
