# Islands of order among the releases from rest, coloured by the period of the stable orbit at their
# centre.
sweep:
  theta1: {from: -pi, to: pi, count: 300}
  theta2: {from: -pi, to: pi, count: 300}
duration: 10
measure: periodic
