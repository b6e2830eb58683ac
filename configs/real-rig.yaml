# A real double pendulum, from the first state of a measured free swing. Kaheman, Fasel, Bramburger,
# Strom, Kutz and Brunton measured and identified it (arXiv:2205.06231). l2 only places the end of
# arm 2 in pictures.
pendulum:
  shape: rigid
  m1: 0.09384397479834065
  m2: 0.13759597049941155
  l1: 0.17271920381751893
  l2: 0.2
  com1: 0.10856521461039578
  com2: 0.11677901844565573
  inertia1: 4.3752942975691005e-4
  inertia2: 1.268829392577409e-3
  damping1: 2.3714278269358068e-4
  damping2: 1.0000001933055762e-5
  g: 9.808580233621502
# They measure angles from straight up.
start: {theta1: 2.6157750 - pi, theta2: 3.5414161 - pi, omega1: 7.8344420, omega2: -1.4104556}
duration: 8
measure:
  trajectory: {every: 0.001}
