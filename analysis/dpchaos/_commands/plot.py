"""Draw a result as a figure with axes and units, or animate it.

Example: dpchaos plot swing.h5 --x theta1 --y omega1 --angles deg -o phase.pdf
"""

import sys
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Annotated

from .. import _results
from .._engine import Content, Destination, InputError, find_cuts, with_ending
from .._figures.options import Tracked, sources_in
from .._options import Forcing, Slicing, output_flag
from .._recipes import PlotOptions, plot, save
from .._video.animation import animate
from .._words import position
from . import say
from .flags import refusing_damage


@dataclass(frozen=True, kw_only=True)
class _Extras(Forcing, Slicing):
    output: Annotated[
        Path | None,
        output_flag(".png, .pdf or .svg; .gif or .mp4 animates (default: FILE.figure.png)", "FIG"),
    ] = None


def main(options: PlotOptions, extras: _Extras) -> None:
    file = str(options.result)
    output = extras.output or with_ending(file, ".figure.png")
    content = Content.film if output.suffix.lower() in (".gif", ".mp4") else Content.figure
    others = [*sources_in(options.beside), *sources_in(options.overlay)]
    inputs = [file, *map(str, others), *filter(None, [options.style])]
    with refusing_damage(f"cannot read {file}: it"):
        cuts = find_cuts(file, extras.slices)
        result = _results.open(file).isel(cuts)
        destination = Destination(output, content, inputs, extras.force)
        if content == Content.film:
            if unused := Tracked(options).first_unused():
                raise InputError(f"{unused} has no meaning for a film")
            animate(result, output, force=extras.force)
        else:
            save(plot(**vars(replace(options, result=result))), destination)
    at = position(result, list(cuts), options.angles or result.attrs.get("angles", "rad"))
    say(f"Wrote {output}, at {at}" if cuts else f"Wrote {output}", sys.stdout)
