"""Say how two results' configs differ, and by how much their variables do.

Example: dpchaos compare taylor.h5 rk4.h5 --within 0.01 -o diff.h5
"""

from dataclasses import replace

from .._studies.comparison import CompareOptions, compare
from .flags import Reporting, refusing_damage


def main(options: CompareOptions, extras: Reporting) -> None:
    with refusing_damage(f"{options.a} or {options.b}"):
        summary = compare(**vars(replace(options, progress=not extras.quiet))).summary
    extras.say(f"{summary}\nWrote {options.output}" if options.output else summary.rstrip())
