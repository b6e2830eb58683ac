# A window of the main fractal, a sixteenth as wide. Shrink both widths to go deeper: around this
# centre, bands of early and late flips alternate at every width down to 1e-12.
sweep:
  theta1: {center: 1.869919713539597, width: 0.4, count: 768}
  theta2: {center: 1.9410115972632684, width: 0.4, count: 768}
duration: 100
measure: flip
