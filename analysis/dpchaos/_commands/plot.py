"""`dpchaos plot`."""

import argparse
import sys
from pathlib import Path

from .._engine import InputError, find_cuts, with_ending
from .shell import Parser, exit_status, pair, say

_FILMS = (".gif", ".mp4")


def _arguments() -> argparse.Namespace:
    from .._figures import KINDS

    parser = Parser(
        prog="dpchaos plot",
        description="Draw a result as a figure with axes and units, or animate it",
        epilog="Example: dpchaos plot swing.h5 -o swing.gif",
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
    parser.add_variables("What to draw (default: each measure's main variables)")
    add("--kind", choices=KINDS, help="The figure (default: the first that fits)")
    add(
        "--slice",
        metavar="AXIS=VALUE",
        action="append",
        default=[],
        help="Cut an axis at its nearest value, as in --slice m2=0.5",
    )
    add(
        "--colors", metavar="NAME", default="magma", help="A matplotlib colour map (default: magma)"
    )
    add("--color-range", metavar="LOW,HIGH", type=pair, help="The values at its two ends")
    add("--mark-untrusted", action="store_true", help="Paint the flips that fail verify grey")
    return parser.read()


def _draw(arguments: argparse.Namespace) -> Path:
    from .. import _results
    from .._figures import animate, plot
    from .._figures.style import save

    result = _results.open(arguments.result).isel(find_cuts(arguments.result, arguments.slice))
    output: Path = arguments.output or with_ending(arguments.result, ".figure.png")
    if output.suffix.lower() not in (".png", ".pdf", ".svg", *_FILMS):
        raise InputError(
            f"cannot write {output}: the name must end in .png, .pdf, .svg, .gif or .mp4"
        )
    if output.exists() and output.samefile(arguments.result):
        raise InputError(f"cannot write {output}: it is the input")

    if output.suffix.lower() in _FILMS:
        animate(result, output)
        return output
    figure = plot(
        result,
        arguments.variable,
        kind=arguments.kind,
        colors=arguments.colors,
        color_range=arguments.color_range,
        mark_untrusted=arguments.mark_untrusted,
    )
    save(figure, output)
    return output


def _plot() -> None:
    arguments = _arguments()
    try:
        say(f"Wrote {_draw(arguments)}", sys.stdout)
    except OSError as error:
        if error.errno is None:  # HDF5's errors have no number.
            raise InputError(
                f"cannot read {arguments.result}: it is damaged or cut short"
            ) from None
        raise OSError(error.errno, f"cannot write the figure: {error.strerror}") from None


def main() -> int:
    return exit_status(_plot)


if __name__ == "__main__":
    sys.exit(main())
