sweep:
  swing: {from: -170 deg, to: 170 deg, count: 9}
  m2: [0.5, 1.5]
start: {theta1: swing, theta2: sqrt(2) * sin(swing)}
pendulum: {m1: 2 - m2}
duration: 8
measure:
  flip:
  chaos: {every: 4}
  trajectory: {times: [1, 8], variables: [theta2, energy1, momentum2]}
