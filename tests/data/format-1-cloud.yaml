# A seeded cloud over start and pendulum keys. The stored files beside it are never made again.
pendulum: {shape: rigid, com1: 0.6, com2: 0.5, inertia1: 0.1, inertia2: 0.08, damping1: 0.01}
start: {theta1: 2.6, theta2: 2.2}
sweep:
  l1: [0.8, 1]
ensemble:
  count: 40
  seed: 7
  spread: {theta1: 1.0e-4, theta2: 1.0e-4, omega1: 1.0e-4, omega2: 1.0e-4, m1: 1.0e-4, m2: 1.0e-4,
           l1: 1.0e-4, l2: 1.0e-4, g: 1.0e-4, damping1: 1.0e-4, com1: 1.0e-4, com2: 1.0e-4,
           inertia1: 1.0e-4, inertia2: 1.0e-4}
measure:
  flip: {duration: 20000}
  divergence: {duration: 10}
  trajectory: {duration: 0.4, every: 0.1}
