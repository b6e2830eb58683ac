# Two pendulums start a thousandth of a degree apart, and part. For a film:
#   dpchaos plot twins.h5 --size 1920x1080 --style dark_background -o twins.mp4
sweep:
  theta1: [120 deg, 120.001 deg]
start: {theta2: -10 deg}
duration: 16
measure:
  trajectory: {every: 0.02}
