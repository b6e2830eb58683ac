"""`dpchaos compare`."""

from dataclasses import replace

from .._studies.comparison import CompareOptions, compare
from .flags import Reporting, read, refusing_damage

_ABOUT = """Say how two results' configs differ, and by how much their variables do

dpchaos compare taylor.h5 rk4.h5 --within 0.01 -o diff.h5"""


def main(words: list[str]) -> None:
    options, extras = read(words, _ABOUT, CompareOptions, Reporting)
    with refusing_damage(f"{options.a} or {options.b}"):
        summary = compare(**vars(replace(options, progress=not extras.quiet))).summary
    extras.say(f"{summary}\nWrote {options.output}" if options.output else summary.rstrip())
