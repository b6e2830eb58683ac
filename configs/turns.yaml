# Without a drive, friction brings every release to rest. The map shows after how many turns.
pendulum: {damping1: 0.1, damping2: 0.1}
sweep:
  theta1: {from: -pi, to: pi, count: 600}
  theta2: {from: -pi, to: pi, count: 600}
duration: 300
measure: attractor
