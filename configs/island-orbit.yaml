# The periodic orbit at the centre of hidden-island.yaml.
pendulum: {shape: rod, g: 9.8}
start: {theta1: 2.49, theta2: 0.25}
duration: 8
measure: periodic
