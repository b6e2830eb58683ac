# Where the pendulum is sensitive. For every pair of starting angles, it gives the time until a twin that
# starts 1e-9 rad away has parted from it, and the largest Lyapunov exponent.
sweep:
  theta1: {from: -pi, to: pi, count: 256}
  theta2: {from: -pi, to: pi, count: 256}
measure:
  divergence: {duration: 40, perturb: {theta1: 1.0e-9}}
  lyapunov: {duration: 60}
