# The starts are the rows of a spreadsheet, saved as CSV beside this file.
starts: releases.csv
duration: 30
measure: [flip, divergence]
