# The fractal of J. S. Heyl, The Double Pendulum Fractal (2008): two equal uniform rods. With g = 1,
# seconds are his unit of time, sqrt(l/g). For his four colour bands:
#   dpchaos image heyl-rods.h5 --colors heyl
pendulum: {shape: rod, g: 1}
sweep:
  theta1: {from: -3, to: 3, count: 600}
  theta2: {from: -3, to: 3, count: 600}
integrator: {tolerance: 1.0e-8}
duration: 10000
measure: flip
# No precision reaches 10,000 s of chaos, so the late flips are typical ones, which suit a picture.
verify: false
