# Flip times on a section, a little above the 19.62 J that arm 2 needs to go over the top.
section: {energy: 22, arm: 2, at: 0, direction: forward}
sweep:
  theta1: {from: -1.75, to: 1.75, count: 600}
  momentum1: {from: -9.6, to: 9.6, count: 600}
duration: 10
measure: flip
