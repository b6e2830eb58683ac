# The flip fractal for a sheet of A3 at 300 dots per inch. That is 297 x 420 mm, and each count is
# the length in mm times 300 / 25.4. The ranges are in the same ratio, so that the cells are square.
sweep:
  theta1: {from: -pi * 297 / 420, to: pi * 297 / 420, count: 3508}
  theta2: {from: -pi, to: pi, count: 4961}
duration: 30
measure: flip
