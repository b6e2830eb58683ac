# What limits prediction more: half a degree at the release, or 1% in a mass or a length? For
# `dpchaos sensitivity`, which ranks the six errors by what they do to the horizon and the tip.
start: {theta1: 120 deg, theta2: 120 deg}
ensemble:
  count: 4096
  spread: {theta1: 0.5 deg, theta2: 0.5 deg, m1: 1%, m2: 1%, l1: 1%, l2: 1%}
duration: 20
measure:
  divergence: {against: start, metric: angles, threshold: 0.5}
  trajectory: {every: 0.1, variables: [x2]}
