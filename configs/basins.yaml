# The basins of theta'' + theta' / 10 + sin(theta) = 1.75 cos(t), whose boundaries are fractal.
pendulum:
  {shape: rigid, m1: 0.5, m2: 0.5, com1: 1, com2: 0, inertia1: 0, inertia2: 1, g: 1, damping1: 0.1}
drive: {frequency: 1, torque1: 1.75}
sweep:
  theta1: {from: -pi, to: pi, count: 400}
  omega1: {from: -3, to: 3, count: 400}
duration: 3000
measure: attractor
