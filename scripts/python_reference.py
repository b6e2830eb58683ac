"""Prints docs/python-reference.md, from the docstrings of the package's public functions."""

import inspect
import re
import textwrap
from collections.abc import Callable, Sequence
from types import NoneType, UnionType
from typing import Any, Union, get_args, get_origin

import dpchaos

_HEAD = """# Python reference

[Python](python.md) shows how these functions are used. Bad input raises `dpchaos.InputError`, and a
wrong type or an unknown keyword raises `TypeError`.
This page is what `scripts/python_reference.py` prints, from the docstrings.
"""
_COLUMNS = {"Args": "Argument | Meaning", "Raises": "Raises | When"}


def _call(name: str, function: Callable[..., object]) -> str:
    """Without the types, whose printed form depends on the versions of Python and xarray."""
    signature = inspect.signature(function)
    bare = [each.replace(annotation=each.empty) for each in signature.parameters.values()]
    text = re.sub(r"<class '(\w+)'>", r"\1", f"dpchaos.{name}{inspect.Signature(bare)}")
    return textwrap.fill(text, 100, subsequent_indent="    ")


def _type(annotation: Any) -> str:
    """In words that are the same for every version of Python."""
    origin, parts = get_origin(annotation), get_args(annotation)
    if origin in (Union, UnionType):
        return ", ".join(dict.fromkeys(_type(each) for each in parts if each is not NoneType))
    if origin is Sequence:
        return f"list of {_type(parts[0]).replace(', ', ' or ')}"
    name = (origin or annotation).__name__
    return {"PathLike": "Path", "Mapping": "dict"}.get(name, str(name))


def _block(paragraph: str, types: dict[str, str]) -> str:
    """A section such as `Args:` becomes a table."""
    title, _, body = paragraph.partition(":\n")
    if title not in _COLUMNS:
        return paragraph
    rows = [f"| {_COLUMNS[title]} |", "|---|---|"]
    for entry in re.split(r"\n(?=\S)", textwrap.dedent(body)):
        name, _, meaning = " ".join(entry.split()).partition(": ")
        kind = f" ({types[name]})" if name in types else ""
        rows.append(f"| `{name}`{kind} | {meaning.removesuffix('.')} |")
    return "\n".join(rows)


def page() -> str:
    blocks = []
    for name in dir(dpchaos):
        if inspect.isfunction(function := getattr(dpchaos, name)):
            blocks += [f"## {name}", f"```py\n{_call(name, function)}\n```"]
            declared = getattr(function, "__signature__", inspect.Signature()).parameters
            types = {key: _type(each.annotation) for key, each in declared.items()}
            blocks += [_block(each, types) for each in str(inspect.getdoc(function)).split("\n\n")]
    return "\n".join([_HEAD, "\n\n".join(blocks)])


if __name__ == "__main__":
    print(page())
