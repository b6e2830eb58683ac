# The tubes that lead to and from the orbit in which arm 2 rocks upside down, cut by a section.
measure:
  manifold: {from: down-up, energy: 22, cuts: 2, arm: 2, at: 0}
