"""`dpchaos plot`. The C++ command hands over to this program."""

import argparse
import os
import re
import sys
import warnings
from contextlib import suppress
from pathlib import Path
from typing import NoReturn, TextIO

from ._engine import InputError, find_cuts, leave_on_signals, with_ending, write_derived_file

_FILMS = (".gif", ".mp4")


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise InputError(f"{message}; see --help")


def _pair(text: str) -> tuple[float, float]:
    try:
        low, high = map(float, text.split(","))
    except ValueError:
        raise argparse.ArgumentTypeError("write LOW,HIGH, such as 1,50") from None
    return low, high


def _with_negative_values(words: list[str]) -> list[str]:
    """Joins a value such as -1,1 to its flag, because argparse would take it for a flag itself."""
    joined: list[str] = []
    for word in words:
        if joined and re.fullmatch(r"--[\w-]+", joined[-1]) and re.match(r"-[\d.]", word):
            joined[-1] += f"={word}"
        else:
            joined.append(word)
    return joined


def _arguments() -> argparse.Namespace:
    from ._figures import KINDS

    parser = _Parser(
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
    add(
        "--variable",
        metavar="NAME,...",
        type=lambda text: text.split(","),
        action="extend",
        help="What to draw (default: each measure's main variables)",
    )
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
    add("--color-range", metavar="LOW,HIGH", type=_pair, help="The values at its two ends")
    add("--mark-untrusted", action="store_true", help="Paint the flips that fail verify grey")
    return parser.parse_args(_with_negative_values(sys.argv[1:]))


def _draw(arguments: argparse.Namespace) -> Path:
    import matplotlib as mpl

    from . import _results
    from ._figures import animate, plot

    result = _results.open(arguments.result).isel(find_cuts(arguments.result, arguments.slice))
    output: Path = arguments.output or with_ending(arguments.result, ".figure.png")
    if output.suffix.lower() not in (".png", ".pdf", ".svg", *_FILMS):
        raise InputError(
            f"cannot write {output}: the name must end in .png, .pdf, .svg, .gif or .mp4"
        )
    if output.exists() and output.samefile(arguments.result):
        raise InputError(f"cannot write {output}: it is the input")

    def write_figure(partial: Path) -> None:
        figure = plot(
            result,
            arguments.variable,
            kind=arguments.kind,
            colors=arguments.colors,
            color_range=arguments.color_range,
            mark_untrusted=arguments.mark_untrusted,
        )
        with mpl.rc_context({"pdf.fonttype": 42}):  # Journals refuse Type 3 fonts.
            figure.savefig(partial, format=output.suffix[1:].lower())

    if output.suffix.lower() in _FILMS:
        animate(result, output)
    else:
        write_derived_file(output, write_figure)
    return output


def _say(text: object, stream: TextIO | None) -> None:
    """A stream that is closed, or that nobody reads, is no reason to fail."""
    if stream is not None:
        with suppress(OSError):
            os.write(stream.fileno(), os.fsencode(f"{text}\n"))


def main() -> int:
    leave_on_signals()  # The slow imports come after this.
    warnings.showwarning = lambda message, *_, **__: _say(f"warning: {message}", sys.stderr)
    try:
        arguments = _arguments()
        _say(f"Wrote {_draw(arguments)}", sys.stdout)
    except InputError as error:
        _say(error, sys.stderr)
        return 2
    except OSError as error:
        # HDF5's errors have no number.
        if error.errno is None:
            _say(f"cannot read {arguments.result}: it is damaged or cut short", sys.stderr)
            return 2
        _say(f"cannot write the figure: {error.strerror}", sys.stderr)
        return 1
    return 0


if __name__ == "__main__":
    sys.exit(main())
