# An island far out in the chaos of two rods. Its starts flip as soon as their neighbours do, so the
# flip map shows no sign of it. The start near its centre is from 2swap's swaptube.
pendulum: {shape: rod, g: 9.8}
sweep:
  theta1: {center: 2.49, width: 0.3, count: 120}
  theta2: {center: 0.25, width: 0.6, count: 120}
measure:
  flip: {duration: 10}
  periodic: {duration: 8}
  lyapunov: {duration: 60}
