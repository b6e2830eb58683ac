"""Reading a command line into the dataclasses that declare its options."""

import argparse
import inspect
import re
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, fields
from itertools import chain
from pathlib import Path
from typing import Annotated, Any, NoReturn

import xarray as xr

from .._engine import Content, Destination, InputError, with_ending
from .._options import Flag, Names, items, options_of
from . import say


@dataclass(frozen=True, kw_only=True)
class Reporting:
    quiet: Annotated[bool, Flag("Print only warnings and errors")] = False

    def say(self, text: object) -> None:
        say(text, None if self.quiet else sys.stdout)


@dataclass(frozen=True, kw_only=True)
class Illustrating(Reporting):
    """For a command that writes a figure beside its result."""

    figure: Annotated[bool, Flag("Draw the figure, FILE.png")] = True

    def picture(self, output: Path, inputs: list[Any], force: bool) -> Destination | None:
        path, files = with_ending(output, ".png"), list(filter(None, inputs))
        return Destination(path, Content.figure, files, force) if self.figure else None

    def draw(self, picture: Destination | None, result: xr.Dataset, variable: Names = None) -> None:
        if picture:
            from .._recipes import plot, save  # Without a figure, matplotlib is never loaded.

            save(plot(result, variable), picture)
            self.say(f"Wrote {picture.path}")


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise InputError(f"{message}; see --help")


def _add(add_argument: Callable[..., object], parameter: inspect.Parameter, flag: Flag) -> None:
    name, default, help = parameter.name, parameter.default, flag.help.replace("%", "%%")
    dashed = name.replace("_", "-")
    if default is parameter.empty:
        add_argument(
            name,
            metavar=flag.metavar,
            type=flag.parse,
            help=help,
            nargs="+" if flag.repeats else None,
        )
    elif default is True:
        help = f"Do not {help[0].lower()}{help[1:]}"
        add_argument(f"--no-{dashed}", dest=name, action="store_false", help=help)
    elif default is False:
        add_argument(f"--{dashed}", action="store_true", help=help)
    else:
        help += f" (default: {default})" if isinstance(default, int | float) else ""
        action = "extend" if flag.parse is items else "append" if flag.repeats else "store"
        form = {"metavar": flag.metavar, "type": flag.parse, "action": action, "help": help}
        add_argument(*flag.names or [f"--{dashed}"], dest=name, **form)


def _with_negative_values(words: list[str]) -> list[str]:
    """Joins a value such as -1,1 to its flag, because argparse would take it for a flag itself."""
    joined: list[str] = []
    for word in words:
        if joined and re.fullmatch(r"--[\w-]+", joined[-1]) and re.match(r"-([\d.(π]|pi)", word):
            joined[-1] += f"={word}"
        else:
            joined.append(word)
    return joined


def read(words: list[str], program: str, about: str | None, declarations: list[Any]) -> list[Any]:
    """Returns an instance of each dataclass, filled in from the words."""
    parser = _Parser(program, None, about, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.argument_default = argparse.SUPPRESS  # The dataclasses have the defaults.
    groups: dict[str, Any] = {"": parser}
    for parameter, _, flag in chain(*map(options_of, declarations)):
        if flag:
            if flag.heading not in groups:
                groups[flag.heading] = parser.add_argument_group(flag.heading)
            _add(groups[flag.heading].add_argument, parameter, flag)
    values = vars(parser.parse_args(_with_negative_values(words)))
    for value in values.values():
        for word in value if isinstance(value, list) else [value]:
            if isinstance(word, str) and re.search("[\udc80-\udcff]", word):
                raise InputError(f"{word!a} is not UTF-8 text")
    return [
        each(**{field.name: values[field.name] for field in fields(each) if field.name in values})
        for each in declarations
    ]


@contextmanager
def refusing_damage(subject: str) -> Iterator[None]:
    """Turns HDF5's errors in reading, which have no errno, into a refusal."""
    try:
        yield
    except OSError as error:
        if error.errno is None:
            raise InputError(f"{subject} is damaged or cut short") from None
        raise
