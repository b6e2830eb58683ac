# The slow normal mode, in which the arms swing together, from tiny swings to nearly upright. Its
# period stretches, and it stays stable up to 39.6 J.
measure:
  family: {from: slow, energy: 55}
