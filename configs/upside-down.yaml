# Where a shaken pivot holds both arms upside down. Each start is a little off upright, and is
# compared with one that is exactly upright. The map shows how soon it falls.
drive: {frequency: 60, shake_y: 0.12}
start: {theta1: pi, theta2: pi}
sweep:
  frequency: {from: 30, to: 120, count: 300}
  shake_y: {from: 0.02, to: 0.18, count: 300}
duration: 10
measure:
  divergence: {perturb: {theta1: 1e-4}, threshold: 0.5, metric: angles}
