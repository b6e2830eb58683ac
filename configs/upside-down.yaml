# Where a shaken pivot holds both arms upside down. The map shows how soon a tilt from upright grows
# thirtyfold, and is white where it does not.
drive: {frequency: 60, shake_y: 0.12}
start: {theta1: pi, theta2: pi}
sweep:
  frequency: {from: 30, to: 100, count: 160}
  shake_y: {from: 0.04, to: 0.16, count: 160}
integrator: {tolerance: 1e-10}
duration: 10
measure:
  divergence: {perturb: {theta1: 1e-4}, threshold: 0.003, metric: angles}
