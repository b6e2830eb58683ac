"""`dpchaos compare`."""

import sys
from pathlib import Path

from .._engine import InputError
from .shell import Parser, exit_status, say


def _parser() -> Parser:
    parser = Parser(
        prog="dpchaos compare",
        description="Say how two results' configs differ, and by how much their variables do",
        epilog="Example: dpchaos compare taylor.h5 rk4.h5 --within 0.01 -o diff.h5",
    )
    add = parser.add_argument
    add("a", metavar="A.h5", type=Path, help="A result")
    add("b", metavar="B.h5", type=Path, help="Another")
    add(
        "-o",
        "--output",
        metavar="DIFF.h5",
        type=Path,
        help="Store each cell's B - A, for image, plot and export",
    )
    parser.add_variables("What to compare (default: all that both have)")
    add(
        "--within",
        metavar="SIZE",
        type=float,
        default=0,
        help="The largest difference that counts as none (default: 0)",
    )
    add("--force", action="store_true", help="Replace an existing DIFF.h5")
    return parser


def _compare() -> None:
    arguments = _parser().read()

    from .._studies.comparison import compare

    try:
        report = compare(
            arguments.a,
            arguments.b,
            arguments.variable,
            within=arguments.within,
            output=arguments.output,
            force=arguments.force,
        )
    except OSError as error:
        if error.errno is not None:
            raise
        # HDF5's errors in reading have no number.
        raise InputError(f"{arguments.a} or {arguments.b} is damaged or cut short") from None
    say(
        report.summary + f"\nWrote {arguments.output}"
        if arguments.output
        else report.summary.rstrip(),
        sys.stdout,
    )


def main() -> int:
    return exit_status(_compare)


if __name__ == "__main__":
    sys.exit(main())
