"""`dpchaos fit`."""

import sys
from pathlib import Path

from .._engine import Content, Destination, with_ending
from .shell import Parser, exit_status, say


def _parser() -> Parser:
    parser = Parser(
        prog="dpchaos fit",
        description="Fit the pendulum to measured free motion, and test how long it predicts that. "
        "A column is a name, or a number from 1.",
        epilog="Example: dpchaos fit track.txt --time t --joint 2,3 --tip 4,5 -o rig.h5",
    )
    add = parser.add_argument
    add("data", metavar="DATA", type=Path, help="A text file with a row for each frame")
    add(
        "-o",
        "--output",
        metavar="FILE.h5",
        type=Path,
        help=(
            "The result (default: DATA.fit.h5, in this folder); FILE.yaml is the pendulum's "
            "config, and FILE.png the figure"
        ),
    )
    add("--config", metavar="KNOWN.yaml", type=Path, help="Its pendulum has the keys that you know")
    add("--piece", metavar="SECONDS", type=float, help="The length of the fitted pieces")
    add("--force", action="store_true", help="Replace an existing result, config and figure")
    add("--no-figure", action="store_true", help="Leave the figure to dpchaos plot")
    add("--quiet", action="store_true", help="Print only warnings and errors")
    add = parser.add_argument_group("the time (default: the column t or time)").add_argument
    add("--time", metavar="COLUMN", help="In seconds; with --rate, in frames")
    add("--rate", metavar="HZ", type=float, help="Frames a second")
    add = parser.add_argument_group("angles (default: the columns theta1 and theta2)").add_argument
    add("--angles", metavar="A,B", help="Of arm 1 and arm 2, from any zero")
    add("--degrees", action="store_true", help="They are in degrees")
    add("--relative", action="store_true", help="The second counts from arm 1")
    add = parser.add_argument_group(
        "or markers (default: the pairs of columns x and y)"
    ).add_argument
    add("--joint", metavar="X,Y", help="The marker between the arms")
    add("--tip", metavar="X,Y", help="A marker on arm 2")
    add("--pivot", metavar="X,Y", help="By default it is found from the joint's path")
    return parser


def _fit() -> None:
    options = vars(_parser().read())
    stream = None if options.pop("quiet") else sys.stdout
    has_figure = not options.pop("no_figure")
    output = options["output"] = options["output"] or Path(options["data"].stem + ".fit.h5")

    inputs = list(filter(None, (options["data"], options["config"])))
    picture = has_figure and Destination(
        with_ending(output, ".png"), Content.figure, inputs, options["force"]
    )
    from .._fitting import fit

    result = fit(**options, progress=stream is not None)
    say(f"{result.summary}\n\nWrote {output} and {with_ending(output, '.yaml')}", stream)
    if picture:
        from .._figures import plot
        from .._figures.page import save

        save(plot(result), picture)
        say(f"Wrote {picture.path}", stream)


def main() -> int:
    return exit_status(_fit)


if __name__ == "__main__":
    sys.exit(main())
