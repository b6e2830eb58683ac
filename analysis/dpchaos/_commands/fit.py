"""Fit the pendulum to measured free motion, and test how long it predicts that.
A column is a name, or a number from 1.

Example: dpchaos fit track.txt --time t --joint 2,3 --tip 4,5 -o rig.h5
"""

from dataclasses import replace
from pathlib import Path

from .._engine import with_ending
from .._fitting import FitOptions, fit
from .flags import Illustrating


def main(options: FitOptions, extras: Illustrating) -> None:
    output = Path(options.output or Path(options.data).stem + ".fit.h5")
    picture = extras.picture(output, [options.data, options.config], options.force)
    result = fit(**vars(replace(options, output=output, progress=not extras.quiet)))
    extras.say(f"{result.summary}\n\nWrote {output} and {with_ending(output, '.yaml')}")
    extras.draw(picture, result)
