# The flip time along the diagonal of the map, where both arms are released in line.
sweep:
  theta1: {from: 75 deg, to: 179 deg, count: 2000}
start: {theta2: theta1}
duration: 50
measure: flip
