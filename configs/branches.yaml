# The fast normal mode, with the families that are born at its bifurcations, and at theirs.
measure:
  family: {from: fast, energy: 50, branches: 2}
