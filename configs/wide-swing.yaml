# A swing that is too wide for the small-angle theory, but still regular.
start: {theta1: 40 deg, theta2: 20 deg}
duration: 20
measure:
  trajectory: {variables: [theta1, omega1, kinetic_energy, potential_energy]}
