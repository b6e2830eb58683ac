# Releases in the shape of the slow normal mode, from tiny to large. The small-angle theory fails as
# the square of the amplitude, long before the motion becomes chaotic.
sweep:
  amplitude: {from: 1 deg, to: 120 deg, count: 200, scale: log}
start: {theta1: amplitude, theta2: sqrt(2) * amplitude}
measure:
  linear: {duration: 10}
  lyapunov: {duration: 500}
