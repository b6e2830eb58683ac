"""Prints docs/python-reference.md, from the docstrings of the package's public functions."""

import inspect
import re
import textwrap
from collections.abc import Callable

import dpchaos

_HEAD = """# Python reference

[Python](python.md) shows how these functions are used. Bad input raises `dpchaos.InputError`.
This page is what `scripts/python_reference.py` prints, from the docstrings.
"""
_COLUMNS = {"Args": "Argument | Meaning", "Raises": "Raises | When"}


def _call(name: str, function: Callable[..., object]) -> str:
    """Without the types, whose printed form depends on the versions of Python and xarray."""
    signature = inspect.signature(function)
    bare = [each.replace(annotation=each.empty) for each in signature.parameters.values()]
    text = re.sub(r"<class '(\w+)'>", r"\1", f"dpchaos.{name}{inspect.Signature(bare)}")
    return textwrap.fill(text, 100, subsequent_indent="    ")


def _block(paragraph: str) -> str:
    """A section such as `Args:` becomes a table."""
    title, _, body = paragraph.partition(":\n")
    if title not in _COLUMNS:
        return paragraph
    rows = [f"| {_COLUMNS[title]} |", "|---|---|"]
    for entry in re.split(r"\n(?=\S)", textwrap.dedent(body)):
        name, _, meaning = " ".join(entry.split()).partition(": ")
        rows.append(f"| `{name}` | {meaning.removesuffix('.')} |")
    return "\n".join(rows)


def page() -> str:
    blocks = []
    for name in dir(dpchaos):
        if inspect.isfunction(function := getattr(dpchaos, name)):
            blocks += [f"## {name}", f"```py\n{_call(name, function)}\n```"]
            blocks += map(_block, (inspect.getdoc(function) or "").split("\n\n"))
    return "\n".join([_HEAD, "\n\n".join(blocks)])


if __name__ == "__main__":
    print(page())
