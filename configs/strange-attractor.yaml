# The strange attractor of theta'' + theta' / 4 + sin(theta) = 1.5 cos(2 t / 3). Each member of a
# small cloud adds its own points to it.
pendulum:
  {shape: rigid, m1: 0.5, m2: 0.5, com1: 1, com2: 0, inertia1: 0, inertia2: 1, g: 1, damping1: 0.25}
drive: {frequency: 2/3, torque1: 1.5}
start: {theta1: 0.1}
ensemble: {count: 128, spread: {theta1: 0.01}}
measure:
  strobe: {transient: 500, points: 2000}
