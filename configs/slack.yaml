# Where a string in place of the lower rod would go slack, and how hard the rod has to push.
sweep:
  theta1: {from: -pi, to: pi, count: 200}
  theta2: {from: -pi, to: pi, count: 200}
duration: 6
measure:
  observe:
    least_tension: {least: tension2}
    goes_slack: {first: tension2 < 0}
