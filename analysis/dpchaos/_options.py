"""Options that are declared once, as the fields of a dataclass.

A field is `name: Annotated[type, about] = default`, where `about` is a `Flag`, or only the help
text if the option is for Python alone. The function's signature and docstring are made from the
fields here, and the command's flags in `_commands.flags`.
"""

import inspect
import textwrap
from argparse import ArgumentTypeError
from collections.abc import Callable, Sequence
from dataclasses import KW_ONLY, dataclass
from functools import wraps
from pathlib import Path
from typing import Annotated, Any, NamedTuple, ParamSpec, TypeVar, get_args

from ._engine import suggestion
from ._results import ConfigSource

Names = str | Sequence[str] | None
Range = Sequence[float | str]
_Fields = ParamSpec("_Fields")
_Options = TypeVar("_Options")
_Result = TypeVar("_Result")


class Flag(NamedTuple):
    """How an option is typed on the command line. A bool takes no value, and flips its default."""

    help: str  # For a bool, an order such as "Show the key", to which "Do not" can be added.
    metavar: str | None = None
    parse: Callable[[str], object] = str
    names: tuple[str, ...] = ()  # By default --the-name, or none for a required argument.
    repeats: bool = False  # Whether each use, or each word of an argument, adds an item to a list.
    heading: str = ""  # In --help, for this field and the following ones of its class.


class Option(NamedTuple):
    parameter: inspect.Parameter
    help: str
    flag: Flag | None


def output_flag(help: str, metavar: str) -> Flag:
    return Flag(help, metavar, Path, ("-o", "--output"))


def items(text: str) -> list[str]:
    return text.split(",")


def pair(text: str) -> list[str]:
    if text.count(",") != 1:
        raise ArgumentTypeError("write LOW,HIGH, such as 1,50")
    return text.split(",")


def as_list(names: Names) -> list[str]:
    return [names] if isinstance(names, str) else list(names or ())


def options_of(declaration: Any) -> list[Option]:
    """The positional ones first, then the class's own, then those that it inherits."""
    parameters = inspect.signature(declaration).parameters
    options = []
    for owner in declaration.__mro__:
        heading = ""
        for name in filter(parameters.__contains__, inspect.get_annotations(owner)):
            annotation, about = get_args(parameters[name].annotation)
            parameter = parameters[name].replace(annotation=annotation)
            if isinstance(about, Flag):
                heading = about.heading or heading
                options.append(Option(parameter, about.help, about._replace(heading=heading)))
            else:
                options.append(Option(parameter, about, None))
    positional = [name for name, each in parameters.items() if each.kind != each.KEYWORD_ONLY]
    ranks = {name: rank for rank, name in enumerate(positional)}
    return sorted(options, key=lambda each: ranks.get(each.parameter.name, len(ranks)))


def takes(
    declaration: Callable[_Fields, _Options],
) -> Callable[[Callable[[_Options], _Result]], Callable[_Fields, _Result]]:
    """Turns a function of one options object into a function of that object's fields."""
    options = options_of(declaration)
    names = [each.parameter.name for each in options]

    def decorate(function: Callable[[_Options], _Result]) -> Callable[_Fields, _Result]:
        @wraps(function, assigned=("__module__", "__name__", "__qualname__"))
        def public(*arguments: _Fields.args, **keywords: _Fields.kwargs) -> _Result:
            for name in keywords.keys() - names:
                hint = suggestion(name, names)
                raise TypeError(f"{function.__name__}() has no option {name!r}; {hint}")
            return function(declaration(*arguments, **keywords))

        entries = (f"    {each.parameter.name}: {each.help}." for each in options)
        lines = [textwrap.fill(each, 96, subsequent_indent=" " * 8) for each in entries]
        public.__doc__ = "\n".join([inspect.getdoc(function) or "", "", "Args:", *lines])
        parameters = [each.parameter for each in options]
        vars(public)["__signature__"] = inspect.signature(function).replace(parameters=parameters)
        return public

    return decorate


@dataclass(frozen=True, kw_only=True)
class Forcing:
    force: Annotated[
        bool, Flag("Replace an existing result, or any other file that is not as dpchaos wrote it")
    ] = False


@dataclass(frozen=True, kw_only=True)
class Working(Forcing):
    """For long work that may write a file."""

    progress: Annotated[bool, "Show a bar after a second, on a terminal or in a notebook"] = True


@dataclass(frozen=True)
class Computing(Working):
    """For work that runs a config."""

    config: Annotated[
        ConfigSource, Flag("A YAML config, or a result; in Python, as for run", "CONFIG", Path)
    ]
    _: KW_ONLY
    overrides: Annotated[
        Sequence[str],
        Flag("Keys to change, each as in duration=20", "KEY=VALUE", names=("--set",), repeats=True),
    ] = ()
    threads: Annotated[int | None, Flag("By default all cores", "N", int)] = None


@dataclass(frozen=True, kw_only=True)
class Slicing:
    slices: Annotated[
        Sequence[str],
        Flag(
            "Axes to cut at their nearest value, each as in m2=0.5",
            "AXIS=VALUE",
            names=("--slice",),
            repeats=True,
        ),
    ] = ()


@dataclass(frozen=True, kw_only=True)
class Painting:
    """What figures and films share with `dpchaos image`."""

    color_range: Annotated[
        Range | None, Flag("The values at the colours' two ends, in stored units", "LOW,HIGH", pair)
    ] = None
    code_colors: Annotated[
        Names,
        Flag("For cells without a value, each as in impossible=#000", "CODE=COLOR,...", items),
    ] = None
    mark_untrusted: Annotated[bool, Flag("Paint what fails verify grey")] = False
