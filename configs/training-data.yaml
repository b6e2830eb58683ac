# Simulated states and accelerations for machine learning, from 100 starts on each of two shells.
sweep:
  energy: [10, 40]
ensemble: {count: 100, seed: 1}
duration: 10
measure:
  trajectory: {every: 0.05, variables: [theta1, theta2, omega1, omega2, alpha1, alpha2]}
