# The period-doubling cascade of a single pendulum under a torque. From chapter 12 of Taylor's
# Classical Mechanics: theta'' + (3 pi / 2) theta' + 9 pi^2 sin(theta) = 9 pi^2 gamma cos(2 pi t).
# With com2: 0, arm 2 is only a mass at the end of arm 1.
pendulum:
  {shape: rigid, m1: 0.5, m2: 0.5, com1: 1, com2: 0, inertia1: 0, inertia2: 1,
   g: 9 * pi^2, damping1: 3 * pi / 2}
drive: {frequency: 1 Hz, torque1: gamma * g}
start: {theta1: -pi/2}
sweep:
  gamma: {from: 1.06, to: 1.087, count: 2000}
measure:
  strobe: {transient: 300, points: 400}
  lyapunov: {transient: 300, duration: 700}
