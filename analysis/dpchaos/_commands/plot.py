"""`dpchaos plot`."""

import argparse
import sys
from pathlib import Path

from .._engine import Content, Destination, InputError, find_cuts, with_ending
from .shell import Parser, exit_status, items, pair, points, say

_FILMS = (".gif", ".mp4")


def _arguments() -> argparse.Namespace:
    from .._figures import KINDS
    from .._words import ANGLE_UNITS

    parser = Parser(
        prog="dpchaos plot",
        description="Draw a result as a figure with axes and units, or animate it",
        epilog="Example: dpchaos plot swing.h5 --x theta1 --y omega1 --angles deg -o phase.pdf",
    )
    add = parser.add_argument
    add("result", metavar="FILE.h5", type=Path, help="A result")
    add(
        "-o",
        "--output",
        metavar="FIG",
        type=Path,
        help=".png, .pdf or .svg; .gif or .mp4 animates (default: FILE.figure.png)",
    )
    add("--force", action="store_true", help="Replace a file that is not as dpchaos wrote it")
    parser.add_variables("What to draw (default: each measure's main variables)")
    add("--kind", choices=KINDS, help="The figure (default: the first that fits)")
    parser.add_slices("Cut an axis at its nearest value, as in --slice m2=0.5")
    add = parser.add_argument_group("what goes where").add_argument
    add("--x", metavar="NAME", help="An axis or a variable")
    add(
        "--y",
        metavar="NAME,...",
        type=items,
        action="extend",
        help="The same, or several variables",
    )
    add("--color", metavar="NAME", help="The axis or variable that the colours show")
    add("--lines", metavar="AXIS", help="Overlay its points; the remaining axes become panels")
    add(
        "--beside",
        metavar="FILE.h5",
        type=Path,
        action="append",
        help="With a family: another, or a sweep of energy shells; repeatable",
    )
    add = parser.add_argument_group("the look").add_argument
    add("--width", metavar="LENGTH", help="The exact width, as in 3.375in or 8.6cm")
    add(
        "--font-size",
        metavar="POINTS",
        type=points,
        help="The size of all text (default: 9)",
    )
    add("--angles", choices=ANGLE_UNITS, help="By default as the config wrote them")
    add("--x-range", metavar="LOW,HIGH", type=pair, help="In the units shown, or as in -pi,90deg")
    add("--y-range", metavar="LOW,HIGH", type=pair, help="The same for y")
    add("--title", metavar="TEXT", help="In place of the caption; '' for none")
    add("--style", metavar="FILE.mplstyle", help="A matplotlib style, by its file or its name")
    parser.add_colors(add, "Any matplotlib colour map (default: magma for maps) or heyl")
    return parser.read()


def _draw(arguments: argparse.Namespace) -> str:
    """Returns what it has written."""
    from .. import _results
    from .._figures import animate, plot
    from .._figures.page import save
    from .._words import position

    cuts = find_cuts(arguments.result, arguments.slices)
    result = _results.open(arguments.result).isel(cuts)
    output: Path = arguments.output or with_ending(arguments.result, ".figure.png")
    is_film = output.suffix.lower() in _FILMS
    inputs = [arguments.result, *(arguments.beside or ()), *filter(None, [arguments.style])]
    destination = Destination(
        output, Content.film if is_film else Content.figure, inputs, arguments.force
    )

    options = {
        name: value
        for name, value in vars(arguments).items()
        if name not in ("result", "output", "force", "slices")
        and value is not None
        and value is not False
    }
    if arguments.beside:
        options["beside"] = [_results.open(each) for each in arguments.beside]
    if not is_film:
        save(plot(result, **options), destination)
    elif options:
        raise InputError(f"{min(options).replace('_', '-')} has no meaning for a film")
    else:
        animate(result, output, force=arguments.force)
    at = position(result, list(cuts), arguments.angles or result.attrs.get("angles", "rad"))
    return f"{output}, at {at}" if cuts else str(output)


def _plot() -> None:
    arguments = _arguments()
    try:
        say(f"Wrote {_draw(arguments)}", sys.stdout)
    except OSError as error:
        if error.errno is None:  # HDF5's errors have no number.
            raise InputError(
                f"cannot read {arguments.result}: it is damaged or cut short"
            ) from None
        raise


def main() -> int:
    return exit_status(_plot)


if __name__ == "__main__":
    sys.exit(main())
