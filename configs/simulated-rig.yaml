# The pendulum of which simulated-track.txt is a simulated film, for trying dpchaos fit.
pendulum:
  shape: rigid
  m1: 0.3
  l1: 0.25
  com1: 0.14
  inertia1: 0.002
  damping1: 0.0008
  m2: 0.15
  l2: 0.2
  com2: 0.11
  inertia2: 0.0006
  damping2: 0.0001
start: {theta1: 130 deg, theta2: 160 deg}
duration: 20
measure:
  trajectory: {every: 0.01}
