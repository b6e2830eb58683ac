# Both arms stand upside down on a shaken pivot, and sway about the vertical.
drive: {frequency: 60, shake_y: 0.12}
start: {theta1: 177 deg, theta2: 176 deg}
duration: 4
measure: {trajectory: {every: 0.005}}
