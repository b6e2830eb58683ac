# Three ways to die down, from the same release. Viscous damping takes a fixed share of each swing.
# Dry friction takes a fixed amount, until the pendulum sticks. The air's drag fades with the swing.
start: {theta1: 40 deg, theta2: 56 deg}
cases:
  viscous: {damping1: 0.5, damping2: 0.1}
  dry: {friction1: 0.4, friction2: 0.05}
  air: {drag1: 0.05, drag2: 0.05}
duration: 60
measure:
  trajectory: {every: 0.02}
