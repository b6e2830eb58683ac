"""What the commands share: reading flags, printing, and the exit status."""

import argparse
import gc
import os
import re
import sys
import warnings
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import NoReturn, TextIO

from .._engine import InputError, leave_on_signals


class Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise InputError(f"{message}; see --help")

    def read(self) -> argparse.Namespace:
        arguments = self.parse_args(_with_negative_values(sys.argv[1:]))
        for value in vars(arguments).values():
            for word in value if isinstance(value, list) else [value]:
                if isinstance(word, str) and re.search("[\udc80-\udcff]", word):
                    raise InputError(f"{word!a} is not UTF-8 text")
        return arguments

    def add_config(self, example: str) -> None:
        """What every command that computes takes. `example` is for --set."""
        add = self.add_argument
        add(
            "config",
            metavar="CONFIG",
            type=Path,
            help="A YAML config, or a result whose config to use",
        )
        add(
            "--set",
            dest="overrides",
            metavar="KEY=VALUE",
            action="append",
            default=[],
            help=f"Change a key, as in --set {example}",
        )
        add("--threads", metavar="N", type=int, help="By default all cores")
        add("--quiet", action="store_true", help="Print only warnings and errors")

    def add_variables(self, help: str) -> None:
        self.add_argument("--variable", metavar="NAME,...", type=items, action="extend", help=help)

    def add_slices(self, help: str) -> None:
        self.add_argument(
            "--slice", dest="slices", metavar="AXIS=VALUE", action="append", default=[], help=help
        )

    @staticmethod
    def add_colors(add: Callable[..., object], names: str) -> None:
        """The colour flags of `dpchaos image`."""
        add(
            "--colors",
            metavar="NAME",
            help=f"{names}, with _r to reverse it; a list such as '#001,#f80,#fff'; or angles",
        )
        add("--color-range", metavar="LOW,HIGH", type=pair, help="The values at its two ends")
        add(
            "--code-colors",
            metavar="CODE=COLOR,...",
            type=items,
            action="extend",
            help="Colours for cells without a value, as in 'impossible=#000'",
        )
        add("--mark-untrusted", action="store_true", help="Paint what fails verify grey")


def items(text: str) -> list[str]:
    return text.split(",")


def points(text: str) -> float:
    try:
        return float(text.removesuffix("pt"))
    except ValueError:
        raise argparse.ArgumentTypeError(f"write one number, such as 8.5, got {text!r}") from None


def pair(text: str) -> list[str]:
    if text.count(",") != 1:
        raise argparse.ArgumentTypeError("write LOW,HIGH, such as 1,50")
    return text.split(",")


def _with_negative_values(words: list[str]) -> list[str]:
    """Joins a value such as -1,1 to its flag, because argparse would take it for a flag itself."""
    joined: list[str] = []
    for word in words:
        if joined and re.fullmatch(r"--[\w-]+", joined[-1]) and re.match(r"-([\d.(π]|pi)", word):
            joined[-1] += f"={word}"
        else:
            joined.append(word)
    return joined


def say(text: object, stream: TextIO | None) -> None:
    """A stream that is closed, or that nobody reads, is no reason to fail."""
    if stream is not None:
        with suppress(OSError):
            os.write(stream.fileno(), os.fsencode(f"{text}\n"))


def exit_status(command: Callable[[], None]) -> int:
    """Runs a command, and turns an error into one line. Slow imports belong inside the command."""
    leave_on_signals()
    # Searching the libraries' objects for cycles, while they load and at exit, takes half a second.
    gc.set_threshold(200_000)
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # Its idle threads spin beside the engine's.
    warnings.showwarning = lambda message, *_, **__: say(f"warning: {message}", sys.stderr)
    try:
        command()
    except InputError as error:
        say(error, sys.stderr)
        return 2
    except OSError as error:
        say(
            f"{error.filename}: {error.strerror}" if error.filename else error.strerror or error,
            sys.stderr,
        )
        return 1
    except RuntimeError as error:  # As the engine's failures arrive.
        say(error, sys.stderr)
        return 1
    gc.freeze()
    return 0
