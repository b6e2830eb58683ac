# A light lower bob has nearly the upper one's frequency, so the swing passes back and forth.
pendulum: {m2: 0.02}
start: {theta1: 3 deg}
duration: 40
measure:
  trajectory: {variables: [theta1, theta2, energy1, energy2]}
