"""Fit the pendulum to measured free motion, and test how long it predicts that.
A column is a name, or a number from 1.

Example: dpchaos fit track.txt --time t --joint 2,3 --tip 4,5 -o rig.h5
"""

from dataclasses import replace
from pathlib import Path

from .._engine import with_ending
from .._fitting import FitOptions, fit, sources_of
from .flags import Illustrating


def main(options: FitOptions, extras: Illustrating) -> None:
    files = [Path(each) for each in sources_of(options.data)]
    output = Path(options.output or files[0].stem + ".fit.h5")
    picture = extras.picture(output, [*files, options.config], options.force)
    result = fit(**vars(replace(options, output=output, progress=not extras.quiet)))
    config = "" if result.fit_verdict else f" and {with_ending(output, '.yaml')}"
    extras.say(f"{result.summary}\n\nWrote {output}{config}")
    extras.draw(picture, result)
    if result.fit_verdict:
        raise RuntimeError("no config was written, because the fit is poor")
