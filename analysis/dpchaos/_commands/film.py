"""`dpchaos film`."""

from dataclasses import replace

from .._films import FilmOptions, film
from .flags import Reporting, read

_ABOUT = """Film a map as time runs, in a zoom, or along a third axis

dpchaos film configs/angles.yaml -o angles.mp4"""


def main(words: list[str]) -> None:
    options, extras = read(words, _ABOUT, FilmOptions, Reporting)
    options = replace(options, progress=not extras.quiet, announce=extras.say)
    extras.say(f"{film(**vars(options))}Wrote {options.path()}")
