"""Write the window as one file for any browser.

Example: dpchaos page flip-fractal.h5 -o fractal.html --title "Which start flips first?"
"""

from dataclasses import replace
from pathlib import Path

from .._engine import with_ending
from .._web import PageOptions, page
from .flags import Reporting, refusing_damage


def main(options: PageOptions, extras: Reporting) -> None:
    output = options.output or with_ending(Path(str(options.config)).name, ".html")
    with refusing_damage(f"cannot read {options.config}: it"):
        page(**vars(replace(options, output=output)))
    extras.say(f"Wrote {output}")
