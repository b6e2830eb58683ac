# The fast normal mode, in which the arms swing against each other. Its period triples, and it
# turns unstable at 14.0 J.
measure:
  family: {from: fast, energy: 55}
