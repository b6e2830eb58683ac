"""Draw a result as a figure with axes and units, or animate it.

Example: dpchaos plot swing.h5 --x theta1 --y omega1 --angles deg -o phase.pdf
"""

import sys
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Annotated, Any

from .. import _results
from .._engine import Content, Destination, InputError, find_cuts, with_ending
from .._figures.options import Tracked, sources_in
from .._options import Flag, Forcing, Slicing, output_flag
from .._recipes import PlotOptions, plot, save
from .._video.animation import SHARED_WITH_PLOT, animate
from .._words import position
from . import say
from .flags import refusing_damage


@dataclass(frozen=True, kw_only=True)
class _Extras(Forcing, Slicing):
    output: Annotated[
        Path | None,
        output_flag(".png, .pdf or .svg; .gif or .mp4 animates (default: FILE.figure.png)", "FIG"),
    ] = None
    size: Annotated[str | None, Flag("An animation's pixels, as in 1920x1080", "WxH")] = None


def main(options: PlotOptions, extras: _Extras) -> None:
    file = str(options.result)
    output = extras.output or with_ending(file, ".figure.png")
    content = Content.film if output.suffix.lower() in (".gif", ".mp4") else Content.figure
    others = [*sources_in(options.beside), *sources_in(options.overlay)]
    inputs = [file, *map(str, others), *filter(None, [options.style])]
    with refusing_damage(f"cannot read {file}: it"):
        cuts = find_cuts(file, extras.slices)
        result = _results.open_values(file).isel(cuts)
        destination = Destination(output, content, inputs, extras.force)
        if content == Content.film:
            tracked = Tracked(options)
            look: dict[str, Any] = {name: getattr(tracked, name) for name in SHARED_WITH_PLOT}
            if unused := tracked.first_unused():
                hint = "; give its pixels with --size" if unused in ("width", "height") else ""
                raise InputError(f"{unused} has no meaning for a film{hint}")
            animate(result, output, size=extras.size, force=extras.force, **look)
        elif extras.size:
            raise InputError("size is for a film; give a figure a width and a height")
        else:
            save(plot(**vars(replace(options, result=result))), destination)
    at = position(result, list(cuts), options.angles or result.attrs.get("angles", "rad"))
    say(f"Wrote {output}, at {at}" if cuts else f"Wrote {output}", sys.stdout)
