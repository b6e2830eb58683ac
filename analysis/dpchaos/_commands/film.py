"""Film a map as time runs, in a zoom, or along a third axis.

Example: dpchaos film configs/angles.yaml -o angles.mp4
"""

from dataclasses import replace

from .._films import FilmOptions, film
from .flags import Reporting


def main(options: FilmOptions, extras: Reporting) -> None:
    options = replace(
        options, output=options.path(), progress=not extras.quiet, announce=extras.say
    )
    extras.say(f"{film(**vars(options))}Wrote {options.path()}")
