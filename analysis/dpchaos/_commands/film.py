"""`dpchaos film`."""

import sys
from pathlib import Path

from .._engine import with_ending
from .shell import Parser, exit_status, say


def _parser() -> Parser:
    parser = Parser(
        prog="dpchaos film",
        description="Film a map as time runs, in a zoom, or along a third axis",
        epilog="Example: dpchaos film configs/angles.yaml -o angles.mp4",
    )
    add = parser.add_argument
    parser.add_config("duration=20")
    add(
        "-o",
        "--output",
        metavar="FILM",
        type=Path,
        help=".mp4 or .gif (default: CONFIG.mp4, in this folder)",
    )
    add("--force", action="store_true", help="Replace a file that is not as dpchaos wrote it")
    add("--fps", type=float, default=30, metavar="N", help="Frames a second (default: 30)")
    add("--seconds", type=float, metavar="S", help="The film's length")
    parser.add_slices("Cut a further axis at its nearest value")
    add = parser.add_argument_group("the kind (default: as time runs)").add_argument
    add("--zoom", metavar="WIDTH", help="Zoom in until the frame is this wide")
    add(
        "--toward",
        metavar="X,Y",
        type=lambda text: text if text == "auto" else text.split(","),
        help="The last frame's centre, or auto (default: the map's)",
    )
    add(
        "--no-verify",
        dest="verify",
        action="store_false",
        help="Zoom faster, without verify: refine",
    )
    add("--over", metavar="AXIS", help="Run along a third axis")
    add = parser.add_argument_group("the look").add_argument
    add(
        "--variable",
        metavar="NAME",
        help="What to show (default: both angles of a trajectory, or the first)",
    )
    parser.add_colors(add, "magma, inferno, plasma, viridis or heyl")
    add(
        "--downsample", metavar="K", type=int, default=1, help="Average K x K cells into each pixel"
    )
    add(
        "--no-key",
        dest="key",
        action="store_false",
        help="Leave out the clock, the colours' key and the scale",
    )
    return parser


def _film() -> None:
    options = vars(_parser().read())
    config, is_quiet = options.pop("config"), options.pop("quiet")
    output = options.pop("output") or with_ending(config.name, ".mp4")
    stream = None if is_quiet else sys.stdout

    from .._films import film

    summary = film(
        config,
        output,
        progress=not is_quiet,
        announce=lambda line: say(line, stream),
        **{name: value for name, value in options.items() if value is not None},
    )
    say(f"{summary}Wrote {output}", stream)


def main() -> int:
    return exit_status(_film)


if __name__ == "__main__":
    sys.exit(main())
